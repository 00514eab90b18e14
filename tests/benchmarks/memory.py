"""Peak memory, growth over many changes, and the processor's use at rest. Needs Linux."""

import re
import subprocess
import sys
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from tests.benchmarks.timing import line, window, written

PEAK = "from guiapp.cli import main; main(); print(open('/proc/self/status').read())"


def megabytes(status, field):
    return int(re.search(rf"{field}:\s*(\d+)", status)[1]) / 1000


def run():
    for rows, rounds, goal in (200_000, 400, "600 MB"), (1_000_000, 500, "1,500 MB"):
        flags = f"boost hastie --samples {rows} --rounds {rounds} --test-size 0".split()
        status = subprocess.run(
            [sys.executable, "-c", PEAK, *flags], capture_output=True, text=True
        )
        peak = megabytes(status.stdout, "VmHWM")
        line(f"Peak, boosting {rows:,} x 10 for {rounds} rounds", f"{peak:,.0f} MB", goal)

    with window() as app:
        sizes = []
        for change in range(1300):
            app.session.change(seed=change, method=("prune", "boost", "tree")[change % 3])
            app.settle()
            sizes.append(megabytes(Path("/proc/self/status").read_text(), "VmRSS"))
        line(
            "Growth over 1,000 changes, after the first 300",
            f"{sizes[-1] - sizes[299]:.1f} MB",
            "none",
        )

        loop = QEventLoop()
        QTimer.singleShot(3000, loop.quit)
        start = time.process_time()
        loop.exec()
        line("Processor time in 3 s at rest", written(time.process_time() - start), "none")
