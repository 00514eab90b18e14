"""A step and the launch, beside those of 1.0.0, which drew without matplotlib's Axes."""

import io
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from tests.benchmarks.timing import show

RELEASE = "19be852"
TURNS = 15


def stepper(checkout, points):
    command = [sys.executable, "-P", Path(__file__).with_name("stepper.py"), str(points)]
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, cwd=checkout, env=environment, **pipes)


def step_time(process, key):
    print(key, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def compare_steps(released, points):
    """Both windows stay open and take turns, so that a slow spell of the machine hits both."""
    with stepper(Path.cwd(), points) as ours, stepper(released, points) as theirs:
        for key, tab in ("Ctrl+1", "Centroids"), ("Ctrl+2", "Ensembles"):
            times = [(step_time(ours, key), step_time(theirs, key)) for _ in range(TURNS)]
            medians = map(statistics.median, zip(*times, strict=True))
            show(f"A step, {tab}, {points:,} points", *medians, "within 1.25x")


def run():
    archive = subprocess.run(["git", "archive", RELEASE], capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
        Path(folder, "resources").rename(Path(folder, "guiapp", "resources"))
        for points in 700, 100_000, 1_000_000:
            compare_steps(folder, points)
        subprocess.run([sys.executable, "-m", "tests.benchmarks", "launch"], cwd=folder, check=True)
