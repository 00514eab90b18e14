"""Makes the pictures in the README and the docs: make pictures"""

import os
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image, ImageQt
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

import guiapp
from guiapp.cli import main
from guiapp.ui.shell import Shell
from guiapp.ui.workbench import Workbench

FOLDER = Path(__file__).parents[1] / "resources" / "screenshots"
# Each of a method's pictures shows its worked example in docs/methods.md.
SHOTS = {
    "centroids": ("prune", "noisy-blobs", {}),
    "pruning-pass": ("prune", "noisy-blobs", {"step": 1}),
    "boosting": ("boost", "ten-points", {"rounds": 3, "step": 2, "point_labels": "weights"}),
    "gradient": ("gradient", "rings", {"step": 1}),
    "bagging": ("bag", "moons", {"depth": "full"}),
    "growing": ("tree", "moons", {"mode": "growing", "step": 1}),
    "tree": ("tree", "moons", {}),
    "compare": ("compare", "hastie", {}),
    "sweep": ("bag", "moons", {"rounds": 20, "sweep": "depth"}),
    "check": ("check", "messy-iris", {"step": 4}),
}


def save_small(image, name):
    """With a palette, which takes a third of the bytes."""
    few = image.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1)
    few.save(FOLDER / f"{name}.png", optimize=True)


def settle(bench):
    """The sidebar is laid out over several turns of the event loop, after the fit."""
    idle_turns = 0
    while idle_turns < 25:
        QApplication.processEvents()
        time.sleep(0.02)
        idle_turns = 0 if bench.session.fitter.busy else idle_turns + 1


def show(bench, result):
    bench.session.open(replace(result.experiment, step=result.step))
    settle(bench)


def screenshots():
    QApplication(["guiapp", "-platform", "offscreen", "-style", "Fusion"])
    shell = Shell()
    shell.resize(1280, 720)
    bench = Workbench(shell)
    shell.show()
    for name, (command, data, options) in SHOTS.items():
        show(bench, guiapp.run(command, data, **options))
        save_small(ImageQt.fromqpixmap(shell.grab()), name)

    show(bench, result := guiapp.run("boost", "rings", step=30))
    bench.session.toggle_inspecting()
    bench.session.select(int(result.trace.weights(30).argmax()))
    settle(bench)
    save_small(ImageQt.fromqpixmap(shell.grab()), "window")
    bench.stop()


def notebook_figure(scratch):
    """The one that docs/notebook.md draws."""
    figure = Figure(figsize=(11, 4.5), layout="constrained")
    for ax, method in zip(figure.subplots(1, 2), ["boost", "forest"], strict=True):
        guiapp.run(method, "moons").plot("ensemble", ax=ax)
        ax.set_title(f"{method}, 100 members")
    figure.savefig(path := Path(scratch, "notebook.png"))
    save_small(Image.open(path), "notebook")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        screenshots()
        notebook_figure(scratch)
    film = ["--size", "1040x585", "--speed", "1.5", "--out", os.fspath(FOLDER / "pruning.gif")]
    sys.exit(main(["prune", "heavy-tails", *film]))
