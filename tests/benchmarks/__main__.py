import os
import sys
import tempfile
from importlib import import_module

GROUPS = (
    "release",
    "window",
    "models",
    "sweep",
    "checking",
    "files",
    "launch",
    "stalls",
    "memory",
    "shapes",
)

if not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

with tempfile.TemporaryDirectory() as folder:
    os.environ["XDG_CONFIG_HOME"] = folder
    for group in sys.argv[1:] or GROUPS:
        print(f"\n{group}", flush=True)
        import_module(f"tests.benchmarks.{group}").run()
