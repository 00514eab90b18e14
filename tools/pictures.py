"""Makes the pictures in the README and the docs: make pictures"""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from guiapp.cli import main
from guiapp.ui.shell import Shell
from guiapp.ui.workbench import Workbench

FOLDER = Path(__file__).parents[1] / "resources" / "screenshots"
SHOTS = {
    "centroids": {"method": "prune"},
    "ensembles": {"method": "boost", "step": 30},
    "tree": {"method": "tree", "step": 11},
    "compare": {"method": "compare"},
    "sweep": {"method": "sweep"},
}


def screenshots():
    app = QApplication(["guiapp", "-platform", "offscreen", "-style", "Fusion"])
    shell = Shell()
    shell.resize(1280, 720)
    bench = Workbench(shell)
    shell.show()
    for name, values in SHOTS.items():
        bench.documents.start(values)
        while bench.session.fitter.busy:
            app.processEvents()
        app.processEvents()
        shell.grab().save(os.fspath(FOLDER / f"{name}.png"))
    bench.stop()


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        screenshots()
    film = ["--size", "1040x585", "--speed", "1.5", "--out", os.fspath(FOLDER / "pruning.gif")]
    sys.exit(main(["prune", "heavy-tails", *film]))
