"""The selected row's values and story, and the table of suspect rows."""

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from guiapp.experiment.rows import row_name
from guiapp.experiment.trace import Columns, Suspects, Trace
from guiapp.figures.stories import tell
from guiapp.ui.appearance import qt_colour
from guiapp.ui.column_table import ColumnTable
from guiapp.ui.jobs import Lane
from guiapp.ui.session import Session
from guiapp.ui.stage import Stage
from guiapp.ui.widgets import described, plain_label


class Inspector(QWidget):
    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__()
        self._session, self._stage = session, stage
        self._subject: tuple[Trace, int] | None = None
        self._story: Columns | None = None
        self._suspects: Suspects | None = None
        self.lane = Lane(self)
        self.lane.finished.connect(self._show_story)

        self.heading, self.words = plain_label(wrap=True, bold=True), plain_label(wrap=True)
        self.history = ColumnTable("History", "The row at each step. Click a line to go there.")
        self.values = ColumnTable("Values", "The row's value of each feature.")
        self._pages = described(QTabWidget(), "Row details", "The row's history and its values.")
        self._pages.addTab(self.history, "History")
        self._pages.addTab(self.values, "Values")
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
        for widget in self.heading, self.words, self._pages, self.suspects_title, self.suspects:
            layout.addWidget(widget, int(widget in (self._pages, self.suspects)))
        for signal in session.picture_changed, stage.selection_changed, stage.player.state_changed:
            signal.connect(self.refresh)
        self.hide()

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("n" * 31), 100)

    def reveal(self, on: bool) -> None:
        self.setVisible(on)
        self.refresh()

    def refresh(self) -> None:
        shown = None if self.isHidden() else self._session.shown
        position = self._stage.position
        subject = (shown.trace, position) if shown and position is not None else None
        if subject != self._subject or not subject:
            self._begin_story(subject, is_final=bool(shown and shown.complete))
        self._tell_story()
        self._list_suspects(shown.trace if shown else None)
        labels, theme = shown.trace.split.dataset.classes if shown else (), self._stage.canvas.theme
        colours = {label: qt_colour(theme.colour(code)) for code, label in enumerate(labels)}
        for table in self.history, self.suspects:
            table.colour_classes(colours)

    def _begin_story(self, subject: tuple[Trace, int] | None, is_final: bool) -> None:
        self._subject, self._story = subject, None
        self.lane.cancel()
        self._pages.setVisible(bool(subject))
        self.history.show_columns({})
        if not (subject and (shown := self._session.shown)):
            self.heading.setText("No row is selected")
            self.words.setText("Click a point in a map to see its story.")
            return
        trace, position = subject
        split = trace.split
        self.heading.setText(row_name(shown.experiment.source, split, position))
        self.words.setText("" if is_final else "Its story follows when the fit ends.")
        gaps = np.isnan(split.dataset.X[split.order[position]]).tolist()
        names = [name + " (filled)" * gaps[n] for n, name in enumerate(split.dataset.features)]
        self.values.show_columns({"feature": names, "value": split.X[position]}, 12)
        if is_final:
            self.lane.start(lambda report: trace.story(position, report))

    def _show_story(self, story: Columns) -> None:
        self._story = story
        self.history.show_columns(story)
        self._tell_story()

    def _steps(self) -> np.ndarray:
        return np.asarray(next(iter((self._story or {}).values()), []))

    def _tell_story(self) -> None:
        if self._subject and self._story:
            trace, position = self._subject
            step = min(self._stage.player.step, trace.last_step)
            self.words.setText(tell(trace, self._story, position, step))
            self.history.highlight(self._steps() == step)

    def _go_to_line(self, line: int) -> None:
        self._stage.player.go(int(self._steps()[line]))

    def _list_suspects(self, trace: Trace | None) -> None:
        if not trace:
            self._suspects = None
            self.suspects_title.clear()
            self.suspects.show_columns({})
            return
        suspects, split = trace.suspects(min(self._stage.player.step, trace.last_step)), trace.split
        if suspects is not self._suspects:
            self._suspects, rows = suspects, suspects.positions
            self.suspects_title.setText(suspects.title)
            columns = {"row": split.row_numbers[rows], "class": trace.labels(split.y[rows])}
            self.suspects.show_columns(
                {**columns, suspects.measure: suspects.values} if len(rows) else {}
            )
        self.suspects.highlight(suspects.positions == self._stage.position)

    def _select_suspect(self, line: int) -> None:
        if self._suspects:
            self._stage.select_position(int(self._suspects.positions[line]))
