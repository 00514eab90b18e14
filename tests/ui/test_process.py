"""The whole program, ended at a random moment. GUIAPP_LAUNCHES sets how many times."""

import os
import random
import signal
import subprocess
import sys

import pytest

LAUNCHES = int(os.environ.get("GUIAPP_LAUNCHES", "2"))
# Once the window is up, it opens a tab and then closes it or says that it is ready.
PROGRAM = """
import sys
from PySide6.QtCore import QTimer
from guiapp.cli import main
from guiapp.ui.shell import Shell

def show_now(shell, show_now=Shell.show_now):
    show_now(shell)
    QTimer.singleShot(0, lambda: shell.centralWidget().session.change(method={method!r}))
    QTimer.singleShot(0, lambda: QTimer.singleShot({delay}, {ending}))

Shell.show_now = show_now
sys.exit(main(["--samples", "{samples}"]))
"""


def start(tmp_path, **values):
    return subprocess.Popen(
        [sys.executable, "-c", PROGRAM.format(**values)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"XDG_CONFIG_HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path)},
    )


def ending(process):
    errors = process.communicate(timeout=60)[1].splitlines()
    return process.returncode, [line for line in errors if "plugin does not support" not in line]


@pytest.mark.parametrize("seed", range(LAUNCHES))
def test_closing_at_any_moment_exits_cleanly(seed, tmp_path):
    choose = random.Random(seed).choice
    method, samples = (
        choose(["prune", "boost", "forest", "tree", "compare"]),
        choose([700, 300_000]),
    )
    delay = choose(range(600))
    process = start(tmp_path, method=method, samples=samples, delay=delay, ending="shell.close")
    assert ending(process) == (0, [])


def test_a_display_that_cannot_be_opened_is_explained():
    environment = os.environ | {"QT_QPA_PLATFORM": "nonesuch"}
    done = subprocess.run([sys.executable, "-m", "guiapp"], capture_output=True, env=environment)
    assert done.returncode == 2
    assert b"display cannot be opened" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_ctrl_c_ends_an_idle_window(tmp_path):
    process = start(
        tmp_path, method="prune", samples=700, delay=500, ending="lambda: print(flush=True)"
    )
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert ending(process) == (130, [])
