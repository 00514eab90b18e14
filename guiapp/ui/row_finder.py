"""Finding a row by its number or its label."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from guiapp.errors import InputError
from guiapp.experiment.rows import find_rows
from guiapp.ui.session import Session
from guiapp.ui.widgets import described, plain_label


class RowFinder(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._next_match = 0
        self.box = described(
            QLineEdit(placeholderText="Find a row by number or label"),
            "Find a row",
            "Type a row's number or a part of its label, and press Enter (Ctrl+G).",
        )
        self.outcome = plain_label(wrap=True)
        self.outcome.setMinimumWidth(1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.box)
        layout.addWidget(self.outcome)
        for signal in self.box.textChanged, session.selection_changed, session.experiment_changed:
            signal.connect(self._start_afresh)
        self._start_afresh()

    def begin(self) -> None:
        self._session.set_inspecting(True)
        self.box.setFocus()
        self.box.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter leaves the box, as it does any control, unless there is more to do in it."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter:
            self._find()
        event.setAccepted(is_enter and self.outcome.isVisible())

    def _start_afresh(self) -> None:
        self._next_match = 0
        self.outcome.hide()

    def _find(self) -> None:
        picture, text = self._session.picture, self.box.text().strip()
        if not (picture and text):
            return
        split = picture.trace.split
        try:
            row_numbers = find_rows(picture.experiment.source, split, text)
        except InputError as error:
            self._say(str(error))
            return
        match = self._next_match % len(row_numbers)
        self._session.select(split.index_of(int(row_numbers[match])))
        self._next_match = match + 1
        if len(row_numbers) > 1:
            self._say(f"{match + 1:,} of {len(row_numbers):,}. Enter finds the next.")

    def _say(self, text: str) -> None:
        self.outcome.setText(text)
        self.outcome.show()
