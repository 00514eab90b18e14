"""Opening and saving, without ever losing painted data, decisions or slides unasked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from guiapp.data.decisions import Decisions
from guiapp.data.examples import EXAMPLES
from guiapp.data.options import ColumnOptions, Preparation, ReadOptions
from guiapp.data.sketch import Sketch
from guiapp.data.source import FOR_TABLES, Source
from guiapp.data.tables.table import Role, Table
from guiapp.data.wording import counted
from guiapp.errors import InputError
from guiapp.experiment.lessons import Lesson
from guiapp.experiment.opening import is_table, open_with_lecture
from guiapp.experiment.saved import SUFFIX, Saved, read_saved, save
from guiapp.experiment.state import Experiment
from guiapp.experiment.writing import Stamp, protect_input, stamp_of
from guiapp.progress import Report
from guiapp.ui import file_dialogs
from guiapp.ui.importing.dialog import ImportDialog
from guiapp.ui.jobs import Lane, Work
from guiapp.ui.lecture.editor import SlideEditor
from guiapp.ui.lecture.state import Deck
from guiapp.ui.painting import Painter
from guiapp.ui.session import Session
from guiapp.ui.widgets import Activity, as_typed

Then = Callable[[], object]


class Documents(QObject):
    told = Signal(str)
    failed = Signal(object)

    def __init__(
        self, window: QWidget, session: Session, painter: Painter, editor: SlideEditor
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._painter = window, session, painter
        self._editor = editor
        self.path: Path | None = None  # where Save writes
        self._stamp: Stamp | None = None  # of that file, as this window opened or saved it
        self._saved_decisions: Decisions = ()
        self._reading, self._writing = Lane(self), Lane(self)
        self.opening, self.saving = Activity(self._reading), Activity(self._writing)
        self._reading.finished.connect(lambda opened: self._open(*opened))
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

        def read(report: Report) -> Saved:
            experiment, lecture = open_with_lecture(data, reading, columns, report)
            experiment = experiment.asked(**values)
            if isinstance(table := experiment.source.origin, Table) and table.guessed:
                raise InputError(table.notes[0])  # which brings up the dialog
            return Saved(experiment, lecture)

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

    def show(self, saved: Saved) -> None:
        """One that comes from Python, and has no file of its own."""
        self._open(saved)

    def _read(self, work: Work, path: Path | None, lesson: Lesson | None = None) -> None:
        self._ask_instead = None
        self.opening.begin("Opening")
        stamp = path and stamp_of(path)
        self._reading.start(lambda report: (work(report), path, stamp, lesson))

    def _on_unreadable(self, error: Exception) -> None:
        if self._if_unreadable and not self._session.picture:
            self._session.open(self._if_unreadable)
        self._if_unreadable = None
        if self._ask_instead and isinstance(error, InputError):
            self._ask_instead()
        else:
            self.failed.emit(error)

    def _open(
        self,
        saved: Saved,
        path: Path | None = None,
        stamp: Stamp | None = None,
        lesson: Lesson | None = None,
    ) -> None:
        """In place of the data and the lecture alike."""
        experiment, lecture = saved
        self.path = path if path and not is_table(str(path)) else None
        self._stamp, self._saved_decisions = stamp, experiment.source.decisions
        is_at_start = lecture.slides and lecture.slides[0].experiment == experiment
        self._show(experiment, path, Deck(lecture, lecture, 0 if is_at_start else None, lesson))

    def _use_data(self, experiment: Experiment, table_file: Path | None = None) -> None:
        self._leave_data(for_users_table=isinstance(experiment.source.origin, Table))
        self._show(experiment, table_file)

    def _leave_data(self, for_users_table: bool = False) -> None:
        """A lecture stays open, with its file, so that its slides can use different data."""
        self._saved_decisions = ()
        deck = self._session.state.deck
        if for_users_table and deck.lesson and not deck.unsaved:
            self._session.set_deck(Deck())
        if not self._session.state.deck.slides:
            self.path = None

    def _show(self, experiment: Experiment, file: Path | None, deck: Deck | None = None) -> None:
        self.opening.cancel()
        self._if_unreadable = None
        if file:
            file_dialogs.remember_file(file)
        self._session.open(experiment, deck)
        table, classes = experiment.source.origin, experiment.source.painted
        if isinstance(table, Table) and classes and table.frame.iloc[:, -1].nunique() < 2:
            # No model fits it yet, so only the painter can show it.
            self._painter.begin(Sketch.of_table(table, classes))

    def choose(self) -> None:
        if path := file_dialogs.choose_to_open(self._window):
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        if path.suffix.lower() == SUFFIX:
            self.unless_unsaved(lambda: self._read(partial(read_saved, path), path))
        else:
            self.unless_data_unsaved(lambda: self._import(path))

    def open_lesson(self, lesson: Lesson) -> None:
        self.unless_unsaved(lambda: self._read(partial(read_saved, lesson.path), None, lesson))

    def close_lecture(self) -> None:
        """The view stays, and is no longer the lecture's file."""

        def close() -> None:
            self.path = None
            self._session.set_deck(Deck())

        if self._session.state.deck.slides:
            self.unless_unsaved(close)

    def open_example(self, name: str) -> None:
        session, source = self._session, Source(EXAMPLES[name])
        self.unless_data_unsaved(lambda: self._use_data(session.experiment.with_source(source)))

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
            self.unless_data_unsaved(lambda: self._import(text))
        else:
            self.failed.emit(InputError("There is nothing to paste. Copy some cells first."))

    def edit_columns(self) -> None:
        source = self._session.experiment.source
        preparation = source.resolve(self._session.experiment.preparation)
        if isinstance(source.origin, Table) and not source.painted:
            self._import(source.origin, roles=source.roles, preparation=preparation)
        else:
            self.failed.emit(InputError("Columns are chosen for tables. Open one with Ctrl+O."))

    def _import(self, origin: Path | str | Table, **given: Any) -> None:
        def use(table: Table, roles: tuple[Role, ...], how: Preparation) -> None:
            experiment = self._session.experiment.with_source(Source(table, roles))
            experiment = experiment.changed(**{name: getattr(how, name) for name in FOR_TABLES})
            if table is origin:
                self._show(
                    experiment.with_decisions(self._session.experiment.source.decisions), None
                )
            elif isinstance(origin, Table):  # read anew, so its rows may have other numbers
                self.unless_data_unsaved(lambda: self._use_data(experiment, table.path))
            else:
                self._use_data(experiment, table.path)

        dialog = ImportDialog(self._window, origin, **given)
        dialog.chosen.connect(use)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def paint_blank(self) -> None:
        self.unless_data_unsaved(lambda: self._begin_painting(Sketch.blank()))

    def paint_copy(self) -> None:
        """Brings the tools out or puts them away. They work on a copy, never on the user's file."""
        if self._painter.painting:
            self._painter.set_tools_out(not self._painter.tools_out)
        elif picture := self._session.picture_of_this_data:
            source = picture.experiment.source
            classes = source.colour_order(picture.plane.split.dataset)
            try:
                sketch = Sketch.copy_of(picture.plane, classes, source.file)
                begin = partial(self._begin_painting, sketch, anew=not source.painted)
                if self._session.experiment.source.decisions:
                    self.unless_data_unsaved(begin)
                else:
                    begin()
            except InputError as error:
                self.failed.emit(InputError(f"{error} For a blank canvas, press Ctrl+N."))

    def _begin_painting(self, sketch: Sketch, anew: bool = True) -> None:
        self.opening.cancel()
        if anew:
            self._leave_data()
            self._painter.begin(sketch, test_size=None)
        else:
            self._painter.begin(sketch)

    def save(self, *, ask: bool = False, then: Then | None = None) -> None:
        experiment, deck = self._session.experiment_to_save(), self._session.state.deck
        # A lecture opens at its start, unless that would lose the view on screen.
        if self._session.state.is_on_slide:
            experiment = deck.slides[0].experiment
        saved = Saved(experiment, deck.lecture)
        path = None if ask else self.path
        if path and not self._writing.busy and stamp_of(path) not in (None, self._stamp):
            answer = self._ask_about_newer(path)
            if answer == QMessageBox.StandardButton.No:
                path = None
            elif answer != QMessageBox.StandardButton.Yes:
                return
        name = "lecture" if deck.slides else Path(experiment.source.origin.name).stem
        if not (path := path or file_dialogs.choose_to_write(self._window, "Save", name, SUFFIX)):
            return

        def write(report: Report) -> tuple[Path, Stamp | None, Saved]:
            for each in saved.experiments:
                protect_input(each.source.file, path)
            save(experiment, path, report, saved.lecture)
            return path, stamp_of(path), saved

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

    def _on_saved(self, path: Path, stamp: Stamp | None, saved: Saved) -> None:
        self.path, self._stamp = path, stamp
        for experiment in saved.experiments:
            self._painter.mark_saved(experiment.picked)
        self._saved_decisions = saved.experiment.source.decisions
        self._session.set_deck(replace(self._session.state.deck, saved=saved.lecture, lesson=None))
        file_dialogs.remember_file(path)
        message = f"Saved {path}."
        if slides := saved.lecture.slides:
            message = f"Saved {counted(len(slides), 'slide')} in {path}."
            if saved.experiment is not slides[0].experiment:
                message += " It also holds this view and its data, and opens on it."
        self.told.emit(message)
        if self._after_saving:
            self._after_saving()

    def unless_unsaved(self, then: Then) -> None:
        if self.may_discard(then):
            then()

    def unless_data_unsaved(self, then: Then) -> None:
        """Before other data is shown. A lecture stays, and work is then safe only on a slide."""
        state, button = self._session.state, QMessageBox.StandardButton
        if not state.deck.slides:
            self.unless_unsaved(then)
        elif not (work := state.work_on_no_slide):
            then()
        else:
            answer = self._ask_to_save(f"Unsaved {work}", f"Save your {work} as a new slide?")
            if answer == button.Discard or (answer == button.Save and self._editor.add()):
                then()

    def may_discard(self, later: Then) -> bool:
        """Whether data and slides can go now. If they are saved first, `later` runs after that."""
        if self._writing.busy:
            self._after_saving = later
            return False
        state, button = self._session.state, QMessageBox.StandardButton
        decisions = state.experiment.source.decisions
        if state.deck.unsaved:
            answer = self._ask_to_save("Unsaved slides", "Save the lecture first?")
        elif state.painting and state.painting.unsaved:
            answer = self._ask_to_save("Unsaved painting", "Save the painted data first?")
        elif state.has_decisions_on_no_slide and decisions != self._saved_decisions:
            answer = self._ask_to_save("Unsaved decisions", "Save your decisions first?")
        else:
            return True
        if answer == button.Save:
            self.save(then=later)
        return answer == button.Discard

    def _ask_to_save(self, title: str, question: str) -> QMessageBox.StandardButton:
        button = QMessageBox.StandardButton
        choices = button.Save | button.Discard | button.Cancel
        return QMessageBox.question(self._window, title, question, choices, button.Save)
