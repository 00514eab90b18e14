"""Asking for a file, and the list of recent ones."""

import json
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from guiapp.data.tables.reading import SUFFIXES
from guiapp.experiment.saved import SUFFIX
from guiapp.ui.shell import remembered
from guiapp.ui.widgets import as_typed

_OPENABLE = " ".join(f"*{suffix}" for suffix in (*SUFFIXES, SUFFIX))
_RECENT = 8


def choose_to_open(parent: QWidget) -> Path | None:
    dialog = _dialog(parent, "Open", f"Tables and experiments ({_OPENABLE});;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _answer(dialog)


def choose_table(parent: QWidget, title: str) -> Path | None:
    tables = " ".join(f"*{suffix}" for suffix in SUFFIXES)
    dialog = _dialog(parent, title, f"Tables ({tables});;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _answer(dialog)


def choose_to_write(parent: QWidget, title: str, name: str, suffix: str) -> Path | None:
    dialog = _dialog(parent, title, f"{suffix[1:].upper()} files (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix[1:])
    dialog.selectFile(name + suffix)
    path = _answer(dialog)
    if not path or path.suffix.lower() == suffix:
        return path
    # Qt takes the end of a name such as "sigma 2.5" for its suffix.
    path = path.with_name(path.name + suffix)
    return path if not path.exists() or may_replace(parent, title, "a file of that name") else None


def may_replace(parent: QWidget, title: str, what: str) -> bool:
    answer = QMessageBox.question(parent, title, f"This replaces {what} in that folder. Go on?")
    return answer == QMessageBox.StandardButton.Yes


def may_replace_table(parent: QWidget, path: Path) -> bool:
    button = QMessageBox.StandardButton
    answer = QMessageBox.question(
        parent,
        "Export",
        as_typed(
            f"{path.name} is a table that guiapp did not write, so it may be your only copy of "
            "that data. Replace it all the same?"
        ),
        button.Yes | button.No,
        button.No,
    )
    return answer == button.Yes


def _dialog(parent: QWidget, title: str, kinds: str) -> QFileDialog:
    return QFileDialog(parent, title, str(remembered().value("folder", "")), kinds)


def _answer(dialog: QFileDialog) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path:
        remembered().setValue("folder", str(path.parent))
    return path


def recent_files() -> list[Path]:
    return [Path(each) for each in json.loads(str(remembered().value("recent", "[]")))]


def remember_file(path: Path) -> None:
    paths = list(dict.fromkeys([path.resolve(), *recent_files()]))[:_RECENT]
    remembered().setValue("recent", json.dumps(list(map(str, paths))))
