"""Opening and saving, without ever losing painted data unasked."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from guiapp.data.examples import EXAMPLES
from guiapp.data.options import ColumnOptions, Preparation, ReadOptions
from guiapp.data.sketch import Sketch
from guiapp.data.source import FOR_TABLES, Source
from guiapp.data.tables.table import Role, Table
from guiapp.errors import InputError
from guiapp.experiment.opening import is_table, open_data
from guiapp.experiment.saved import SUFFIX, open_saved, save
from guiapp.experiment.state import Experiment
from guiapp.experiment.writing import Stamp, protect_input, stamp_of
from guiapp.progress import Report
from guiapp.ui import file_dialogs
from guiapp.ui.importing.dialog import ImportDialog
from guiapp.ui.jobs import Lane, Work
from guiapp.ui.painting import Painter
from guiapp.ui.session import Session
from guiapp.ui.widgets import Activity, as_typed

Then = Callable[[], object]


class Documents(QObject):
    told = Signal(str)
    failed = Signal(object)

    def __init__(self, window: QWidget, session: Session, painter: Painter) -> None:
        super().__init__(window)
        self._window, self._session, self._painter = window, session, painter
        self.path: Path | None = None  # where Save writes
        self._stamp: Stamp | None = None  # of that file, as this window opened or saved it
        self._reading, self._writing = Lane(self), Lane(self)
        self.opening, self.saving = Activity(self._reading), Activity(self._writing)
        self._reading.finished.connect(lambda opened: self._adopt(*opened))
        self._reading.failed.connect(self._on_unreadable)
        self._writing.finished.connect(lambda saved: self._on_saved(*saved))
        self._writing.failed.connect(self.failed)
        self._ask_instead: Then | None = None
        self._if_unreadable: Experiment | None = None  # so that the window never starts empty
        self._after_saving: Then | None = None

    def start(self, values: dict[str, Any]) -> None:
        """Opens what the command line named. A table needs the dialog only if it is unclear."""
        data = values.pop("data", None)
        reading, columns = ReadOptions.take(values), ColumnOptions.take(values)
        if data is None:
            self._session.open(Experiment().changed(**values))
            return
        path = None if data in EXAMPLES else Path(data)

        def read(report: Report) -> Experiment:
            experiment = open_data(data, reading, columns, report).asked(**values)
            if isinstance(table := experiment.source.origin, Table) and table.guessed:
                raise InputError(table.notes[0])  # which brings up the dialog
            return experiment

        self._read(read, path)
        self._if_unreadable = Experiment()
        if path and is_table(data):
            self._if_unreadable = Experiment().changed(**values)
            given = {
                "options": reading,
                "columns": columns,
                "preparation": self._if_unreadable.preparation,
            }
            self._ask_instead = partial(self._import, path, **given)

    def show(self, experiment: Experiment) -> None:
        """One that comes from Python, and has no file of its own."""
        self._adopt(experiment)

    def _read(self, work: Work, path: Path | None) -> None:
        self._ask_instead = None
        self.opening.begin("Opening")
        stamp = path and stamp_of(path)
        self._reading.start(lambda report: (work(report), path, stamp))

    def _on_unreadable(self, error: Exception) -> None:
        if self._if_unreadable and not self._session.picture:
            self._session.open(self._if_unreadable)
        self._if_unreadable = None
        if self._ask_instead and isinstance(error, InputError):
            self._ask_instead()
        else:
            self.failed.emit(error)

    def _adopt(
        self, experiment: Experiment, path: Path | None = None, stamp: Stamp | None = None
    ) -> None:
        self.opening.cancel()
        self.path = path if path and not is_table(str(path)) else None
        self._stamp, self._if_unreadable = stamp, None
        if path:
            file_dialogs.remember_file(path)
        self._session.open(experiment)
        table, classes = experiment.source.origin, experiment.source.painted
        if isinstance(table, Table) and classes and table.frame.iloc[:, -1].nunique() < 2:
            # No model fits it yet, so only the painter can show it.
            self._painter.begin(Sketch.of_table(table, classes))

    def choose(self) -> None:
        if path := file_dialogs.choose_to_open(self._window):
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        if path.suffix.lower() == SUFFIX:
            self.unless_unsaved(lambda: self._read(partial(open_saved, path), path))
        else:
            self.unless_unsaved(lambda: self._import(path))

    def open_lesson(self, lesson: Experiment) -> None:
        self.unless_unsaved(lambda: self._adopt(lesson))

    def open_example(self, name: str) -> None:
        source = Source(EXAMPLES[name])
        self.unless_unsaved(lambda: self._adopt(self._session.experiment.with_source(source)))

    def paste(self) -> None:
        self.open_dropped(QApplication.clipboard().mimeData())

    def open_dropped(self, content: QMimeData | None) -> None:
        paths = (
            [url.toLocalFile() for url in content.urls() if url.isLocalFile()] if content else []
        )
        text = content.text() if content else ""
        if paths:
            self.open_path(Path(paths[0]))
        elif text.strip():
            self.unless_unsaved(lambda: self._import(text))
        else:
            self.failed.emit(InputError("There is nothing to paste. Copy some cells first."))

    def edit_columns(self) -> None:
        recipe = self._session.experiment.recipe
        source, preparation = recipe.source, recipe.preparation
        if isinstance(source.origin, Table) and not source.painted:
            self._import(source.origin, roles=source.roles, preparation=preparation)
        else:
            self.failed.emit(InputError("Columns are chosen for tables. Open one with Ctrl+O."))

    def _import(self, origin: Path | str | Table, **given: Any) -> None:
        def use(table: Table, roles: tuple[Role, ...], how: Preparation) -> None:
            experiment = self._session.experiment.with_source(Source(table, roles))
            experiment = experiment.changed(**{name: getattr(how, name) for name in FOR_TABLES})
            self._adopt(experiment, self.path if table is origin else table.path, self._stamp)

        dialog = ImportDialog(self._window, origin, **given)
        dialog.chosen.connect(use)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def paint_blank(self) -> None:
        self.unless_unsaved(lambda: self._begin_painting(Sketch.blank()))

    def paint_copy(self) -> None:
        """Brings the tools out or puts them away. They work on a copy, never on the user's file."""
        if self._painter.painting:
            self._painter.set_tools_out(not self._painter.tools_out)
        elif picture := self._session.picture_of_this_data:
            source = picture.experiment.source
            classes = source.colour_order(picture.plane.split.dataset)
            try:
                sketch = Sketch.copy_of(picture.plane, classes, source.file)
                self._begin_painting(sketch, anew=not source.painted)
            except InputError as error:
                self.failed.emit(InputError(f"{error} For a blank canvas, press Ctrl+N."))

    def _begin_painting(self, sketch: Sketch, anew: bool = True) -> None:
        self.opening.cancel()
        if anew:
            self.path = None
            self._painter.begin(sketch, test_size=None)
        else:
            self._painter.begin(sketch)

    def save(self, *, ask: bool = False, then: Then | None = None) -> None:
        experiment = self._session.experiment_to_save()
        path = None if ask else self.path
        if path and not self._writing.busy and stamp_of(path) not in (None, self._stamp):
            answer = self._ask_about_newer(path)
            if answer == QMessageBox.StandardButton.No:
                path = None
            elif answer != QMessageBox.StandardButton.Yes:
                return
        name = Path(experiment.source.origin.name).stem
        if not (path := path or file_dialogs.choose_to_write(self._window, "Save", name, SUFFIX)):
            return

        def write(report: Report) -> tuple[Path, Stamp | None, Experiment]:
            protect_input(experiment.source.file, path)
            save(experiment, path, report)
            return path, stamp_of(path), experiment

        self._after_saving = then
        self.saving.begin("Saving")
        self._writing.start(write)

    def _ask_about_newer(self, path: Path) -> QMessageBox.StandardButton:
        button = QMessageBox.StandardButton
        return QMessageBox.question(
            self._window,
            "Save",
            as_typed(
                f"Another window or program has changed {path.name} in the meantime. "
                "Replace it? Choose No to save under another name."
            ),
            button.Yes | button.No | button.Cancel,
            button.No,
        )

    def _on_saved(self, path: Path, stamp: Stamp | None, experiment: Experiment) -> None:
        self.path, self._stamp = path, stamp
        self._painter.mark_saved(experiment.picked)
        file_dialogs.remember_file(path)
        self.told.emit(f"Saved {path}.")
        if self._after_saving:
            self._after_saving()

    def unless_unsaved(self, then: Then) -> None:
        if self.may_discard(then):
            then()

    def may_discard(self, later: Then) -> bool:
        """Whether the data can go now. If it has to be saved first, `later` runs after that."""
        if self._writing.busy:
            self._after_saving = later
            return False
        painting = self._session.state.painting
        if not (painting and painting.unsaved):
            return True
        button = QMessageBox.StandardButton
        answer = QMessageBox.question(
            self._window,
            "Unsaved painting",
            "Save the painted data first?",
            button.Save | button.Discard | button.Cancel,
            button.Save,
        )
        if answer == button.Save:
            self.save(then=later)
        return answer == button.Discard
