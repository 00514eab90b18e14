"""The window and the launch as they were in 1.0.0, to set beside today's in the same run."""

import io
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

RELEASE = "19be852"


def run():
    archive = subprocess.run(["git", "archive", RELEASE], capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
        Path(folder, "resources").rename(Path(folder, "guiapp", "resources"))
        command = [sys.executable, "-m", "tests.benchmarks", "window", "launch"]
        subprocess.run(command, cwd=folder, check=True)
