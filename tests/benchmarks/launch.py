"""From starting the interpreter to the first picture."""

import statistics
import subprocess
import sys
import time

from tests.benchmarks.timing import show

STAMP = "print(__import__('time').time(), flush=True)"
QT = "import PySide6.QtWidgets, matplotlib.backends.backend_qtagg"
SKLEARN = "import sklearn.datasets, sklearn.ensemble, sklearn.model_selection"
BASELINE = f"{QT}; {SKLEARN}; {STAMP}; __import__('os')._exit(0)"
PRODUCT = f"""
import os
from PySide6.QtCore import QTimer
from guiapp.cli import main
from guiapp.ui.shell import Shell

def watch(shell):
    canvas = getattr(getattr(shell.centralWidget(), "stage", None), "canvas", None)
    if canvas and canvas.scene:
        canvas.repaint()
        {STAMP}
        os._exit(0)
    QTimer.singleShot(3, lambda: watch(shell))

def show_now(shell, show_now=Shell.show_now):
    show_now(shell)
    watch(shell)

Shell.show_now = show_now
main([])
"""


def stamps(code):
    start = time.time()
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    return [float(stamp) - start for stamp in done.stdout.split()]


def run():
    runs = [stamps(PRODUCT) + stamps(BASELINE) for _ in range(7)]
    picture, everything = map(statistics.median, zip(*runs, strict=True))
    show("Launch to the first picture", picture, everything, "within 1.3x")
