"""The buttons and keys for deciding on a suspect."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QCompleter, QHBoxLayout, QLineEdit, QPushButton, QWidget

from guiapp.data.decisions import SET, Decided
from guiapp.ui.actions import menu_text
from guiapp.ui.deciding import Decider
from guiapp.ui.session import Session
from guiapp.ui.widgets import button, described, plain_label
from guiapp.words import exactly


class DecisionBar(QWidget):
    """Its keys work only while it is shown."""

    save_asked = Signal()
    left = Signal()

    def __init__(self, session: Session, decider: Decider) -> None:
        super().__init__()
        self._session, self._decider = session, decider
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(10, 4, 10, 0)
        self.setMinimumWidth(1)
        self._keep = self._add("Keep", "The row is right as it is.", decider.keep, "K")
        self._drop = self._add("Drop", "Leave the row out.", decider.drop, "D")
        self._replace = self._add(
            "Replace", "Use the suggested class or value.", decider.accept, "S"
        )
        self._entry = described(QLineEdit(), "Right value", "Type it and press Enter (T).")
        self._entry.returnPressed.connect(self._on_typed)
        self._layout.addWidget(self._entry, 2)
        QShortcut(QKeySequence("T"), self).activated.connect(self._entry.setFocus)
        self._layout.addSpacing(12)
        tip = "For every open suspect of 50% or more: use its suggestion, or else drop its row."
        self._all = self._add("Accept all", tip, decider.accept_all, "A")
        self._undo = self._add("Undo", "Undo the last decision (Ctrl+Z).", decider.undo)
        self._redo = self._add("Redo", "Redo it (Ctrl+Shift+Z).", decider.redo)
        self._count = plain_label()
        self._count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._layout.addWidget(self._count, 1)
        tip = "Write a corrected copy of the table. Export has the log of changes."
        self._save = self._add("Save table…", tip, self.save_asked.emit)
        self._classes: tuple[str, ...] = ()
        for signal in (
            session.experiment_changed,
            session.picture_changed,
            session.step_changed,
        ):
            signal.connect(self._refresh)
        self.hide()

    def _add(self, name: str, tip: str, action: Callable[[], object], key: str = "") -> QPushButton:
        widget = button(name, tip, action)
        if key:
            widget.setText(f"{name} ({key})")
            # A key that is held down must not decide on rows that nobody saw.
            QShortcut(QKeySequence(key), self, autoRepeat=False).activated.connect(widget.click)
        self._layout.addWidget(widget)
        return widget

    def resizeEvent(self, event: QResizeEvent) -> None:
        """With large text, the count gives way to the box that is typed in."""
        self._count.setVisible(self.width() > self.fontMetrics().horizontalAdvance("n" * 108))

    def _on_typed(self) -> None:
        if self._entry.text().strip() and self._decider.type_in(self._entry.text()):
            self.left.emit()

    def _refresh(self) -> None:
        decider, state, picture = self._decider, self._session.state, self._session.picture
        self.setVisible(decider.is_in_front)
        if not decider.is_in_front:
            return
        cell, total = decider.suggestion, len(decider.suggestions)
        dataset = picture.trace.split.dataset if picture else None
        is_label = bool(cell and dataset and cell.column == dataset.target)
        for widget in self._keep, self._drop, self._entry:
            widget.setEnabled(bool(cell))
        self._replace.setEnabled(bool(cell and cell.action == SET))
        self._name_replacement(cell.value if cell else None)
        self._entry.clear()
        self._entry.setPlaceholderText(f"Type the {'class' if is_label else 'value'} (T)")
        self._offer(dataset.classes if dataset and is_label else ())
        still_open = len(Decided(decider.decisions).open_among(decider.suggestions))
        self._all.setEnabled(bool(decider.acceptable))
        self._undo.setEnabled(bool(state.decision_history.earlier))
        self._redo.setEnabled(bool(state.decision_history.undone))
        self._count.setText(f"{total - still_open:,} of {total:,} decided" if total else "")
        self._save.setEnabled(bool(picture and decider.decisions))

    def _name_replacement(self, value: str | float | None) -> None:
        """Its width is fixed, so that the buttons hold still under the pointer."""
        metrics, text = self.fontMetrics(), "Replace"
        if value is not None:
            text = f"Set to {exactly(value)}" if isinstance(value, float) else f"Relabel as {value}"
        room = metrics.horizontalAdvance("Relabel as versicolor ")
        text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, room)
        self._replace.setText(f"{menu_text(text)} (S)")
        self._replace.setFixedWidth(room + metrics.horizontalAdvance(" (S)") + 16)

    def _offer(self, classes: tuple[str, ...]) -> None:
        if classes != self._classes:
            self._classes = classes
            completer = QCompleter(list(classes), self._entry)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            completer.setCompletionMode(QCompleter.CompletionMode.InlineCompletion)
            self._entry.setCompleter(completer)
