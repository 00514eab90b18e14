"""The selected row's values, story and reasons, and the table of suspect rows."""

import numpy as np
from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from guiapp.experiment.rows import row_name
from guiapp.traces.trace import Columns, Suspects, Trace
from guiapp.ui.appearance import qt_colour
from guiapp.ui.column_table import ColumnTable
from guiapp.ui.jobs import Lane
from guiapp.ui.reasons_page import ReasonsPage
from guiapp.ui.row_finder import RowFinder
from guiapp.ui.session import Session
from guiapp.ui.stage import Stage
from guiapp.ui.widgets import described, plain_label

_HIDDEN = Suspects("Suspect rows are hidden with what comes next.")


class Inspector(QWidget):
    failed = Signal(object)

    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__()
        self._session, self._stage = session, stage
        self._subject: tuple[Trace, int] | None = None
        self._history: Columns | None = None
        self._lines_shown: int | None = None  # of the history
        self._suspects: Suspects | None = None
        self._lane = Lane(self)
        self._lane.finished.connect(self._show_history)

        self.finder, self.reasons = RowFinder(session), ReasonsPage(session)
        for lane in self._lane, self.reasons.lane:
            lane.failed.connect(self.failed)
        self.heading, self.words = plain_label(wrap=True, bold=True), plain_label(wrap=True)
        self.history = ColumnTable("History", "The row at each step. Click a line to go there.")
        self.values = ColumnTable("Values", "The row's value of each feature.")
        self._pages = described(QTabWidget(), "Row details", "The row's history, values and score.")
        self._pages.addTab(self.history, "History")
        self._pages.addTab(self.values, "Values")
        self._pages.addTab(self.reasons, "Why?")
        self.suspects_title = plain_label(wrap=True, bold=True)
        self.suspects = ColumnTable(
            "Suspects", "Click a line to select its row, or a title to sort."
        )
        self.history.chosen.connect(self._go_to_line)
        self.suspects.chosen.connect(self._select_suspect)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 6, 8, 4)
        for label in self.heading, self.words, self.suspects_title:
            label.setMinimumWidth(1)
        for widget in self.finder, self.heading, self.words:
            layout.addWidget(widget)
        layout.addWidget(self._pages, 3)
        layout.addWidget(self.suspects_title)
        layout.addWidget(self.suspects, 2)
        for signal in (
            session.inspecting_changed,
            session.picture_changed,
            session.selection_changed,
            session.step_changed,
        ):
            signal.connect(self.refresh)
        self.hide()

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("n" * 31), 100)

    def refresh(self) -> None:
        if self.isHidden() and not self._session.state.inspecting:
            return
        self.setVisible(self._session.state.inspecting)
        picture = self._session.picture if self._session.state.inspecting else None
        index = self._session.selected_index
        subject = (picture.trace, index) if picture and index is not None else None
        if subject != self._subject or not subject:
            self._begin_story(subject, is_final=bool(picture and picture.complete))
        self._tell_story()
        self._list_suspects(picture.trace if picture else None)
        labels, theme = picture.trace.split.dataset.classes if picture else (), self._stage.theme
        colours = {label: qt_colour(theme.colour(code)) for code, label in enumerate(labels)}
        for table in self.history, self.suspects:
            table.colour_classes(colours)

    def _begin_story(self, subject: tuple[Trace, int] | None, is_final: bool) -> None:
        self._subject, self._history, self._lines_shown = subject, None, None
        self._lane.cancel()
        self._pages.setVisible(bool(subject))
        self.history.show_columns({})
        if not (subject and (picture := self._session.picture)):
            self.heading.setText("No row is selected")
            self.words.setText("Click a point in a map to see its story.")
            return
        trace, index = subject
        split = trace.split
        self.heading.setText(row_name(picture.experiment.source, split, index))
        self.words.setText("" if is_final else "Its story follows when the fit ends.")
        gaps = np.isnan(split.dataset.X[split.order[index]]).tolist()
        names = [
            f"{name} (filled)" if gap else name
            for name, gap in zip(split.dataset.features, gaps, strict=True)
        ]
        self.values.show_columns({"feature": names, "value": split.X[index]}, "{:.12g}".format)
        if is_final:
            self._lane.start(lambda report: trace.history(index, report))

    def _show_history(self, history: Columns) -> None:
        self._history = history
        self._tell_story()

    def _steps(self) -> np.ndarray:
        return np.asarray(next(iter((self._history or {}).values()), []))

    def _tell_story(self) -> None:
        if self._subject and self._history and (picture := self._session.picture):
            trace, index = self._subject
            step = self._session.step
            wording = picture.experiment.record.wording(trace, picture.experiment.view.hide_next)
            self.words.setText(wording.story(self._history, index, step))
            steps = self._steps()
            lines = int((steps <= self._last_step_shown(trace)).sum())
            if lines != self._lines_shown:
                self._lines_shown = lines
                shown: Columns = {name: np.asarray(v)[:lines] for name, v in self._history.items()}
                self.history.show_columns(shown)
            self.history.highlight(steps[:lines] == step)

    def _last_step_shown(self, trace: Trace) -> int:
        return self._session.step if self._session.experiment.view.hide_next else trace.last_step

    def _go_to_line(self, line: int) -> None:
        self._session.go_to(int(self._steps()[line]))

    def _list_suspects(self, trace: Trace | None) -> None:
        if not trace:
            self._suspects = None
            self.suspects_title.clear()
            self.suspects.show_columns({})
            return
        suspects, split = trace.suspects(self._session.step), trace.split
        found_at = trace.last_step if suspects.step is None else suspects.step
        if suspects.measure and found_at > self._last_step_shown(trace):
            suspects = _HIDDEN
        if suspects is not self._suspects:
            self._suspects, rows = suspects, suspects.indices
            self.suspects_title.setText(suspects.title)
            columns = {"row": split.row_numbers[rows], "class": trace.labels(split.y[rows])}
            self.suspects.show_columns(
                {**columns, suspects.measure: suspects.values} if len(rows) else {}
            )
        self.suspects.highlight(suspects.indices == self._session.selected_index)

    def _select_suspect(self, line: int) -> None:
        if self._suspects:
            self._session.select(int(self._suspects.indices[line]))
