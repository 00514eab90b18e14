"""The list of slides, and the form for the current one."""

from functools import partial

from PySide6.QtCore import QModelIndex, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from guiapp.ui.lecture.clicker import Clicker
from guiapp.ui.lecture.editor import SlideEditor
from guiapp.ui.session import Session
from guiapp.ui.widgets import button, described, in_a_row, plain_label

_LONGEST_TITLE = 120


class SlidePanel(QWidget):
    def __init__(self, session: Session, editor: SlideEditor, clicker: Clicker) -> None:
        super().__init__()
        self._session, self._editor, self._clicker = session, editor, clicker
        self.list = described(
            QListWidget(), "Slide list", "Click to show a slide; drag to move it."
        )
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.title = described(QLineEdit(maxLength=_LONGEST_TITLE), "Title", "The slide's title.")
        self.title.setPlaceholderText("Title")
        self.note = described(QPlainTextEdit(), "Note", "What the class reads above the figure.")
        self.note.setPlaceholderText("A note for the class")
        self.note.setTabChangesFocus(True)
        self.first = described(QSpinBox(), "From step", "The step that the slide opens on.")
        self.last = described(QSpinBox(), "To step", "Page Down plays on to this step.")
        self._up = button("Up", "Move the slide up.", partial(editor.move_by, -1))
        self._down = button("Down", "Move the slide down.", partial(editor.move_by, 1))
        self._delete = button("Delete", "Delete the slide (Delete).", editor.delete)
        self._undo = button("Undo", "Undo the last change to the slides (Ctrl+Z).", editor.undo)
        self._redo = button("Redo", "Make that change again (Ctrl+Shift+Z).", editor.redo)
        self._replace = button(
            "Replace with this view",
            "Give the slide the data, settings and view on screen. It keeps its words.",
            editor.replace_view,
        )
        self._lay_out()
        self._connect()
        self.hide()

    def _lay_out(self) -> None:
        add = button("Add this view", "Make a slide of the screen (Ctrl+D).", self.add_slide)
        for each in self._up, self._down, self._delete, self._undo, self._redo:
            each.setMinimumWidth(self.fontMetrics().horizontalAdvance("nDelete"))
        for box in self.first, self.last:
            box.setKeyboardTracking(False)
        self._steps = in_a_row(plain_label("Steps"), self.first, plain_label("to"), self.last)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 6, 8, 4)
        layout.addWidget(in_a_row(add, self._undo, self._redo, stretch=add))
        layout.addWidget(self.list, 2)
        layout.addWidget(in_a_row(self._up, self._down, self._delete))
        layout.addWidget(self.title)
        layout.addWidget(self.note, 1)
        layout.addWidget(self._steps)
        layout.addWidget(self._replace)

    def _connect(self) -> None:
        session, editor = self._session, self._editor
        self.list.currentRowChanged.connect(self._on_row)
        self.list.model().rowsMoved.connect(self._on_drop)
        delete = QShortcut(QKeySequence.StandardKey.Delete, self.list, editor.delete)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.title.textEdited.connect(editor.set_title)
        self.note.textChanged.connect(lambda: editor.set_note(self.note.toPlainText()))
        self.first.valueChanged.connect(self._on_first_step)
        self.last.valueChanged.connect(self._on_last_step)
        for signal in session.deck_changed, session.experiment_changed, session.fitter.settled:
            signal.connect(self._refresh)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("n" * 31), 100)

    def add_slide(self) -> None:
        """And asks for its title, unless a class is watching."""
        if self._editor.add() and not self._session.state.presenting:
            self._session.set_editing_slides(True)
            self.title.setFocus()
            self.title.selectAll()

    def _on_row(self, row: int) -> None:
        if row >= 0:
            self._clicker.show(row)
        self._refresh()  # the user may have chosen to stay

    def _on_drop(self, _: QModelIndex, index: int, __: int, ___: QModelIndex, before: int) -> None:
        self._editor.move(index, before if before < index else before - 1)

    def _on_first_step(self, step: int) -> None:
        if slide := self._session.state.deck.slide:
            self._editor.set_steps(step, slide.last_step or 0)
            self._session.go_to(step)

    def _on_last_step(self, step: int) -> None:
        self._editor.set_steps(min(self.first.value(), step), step)
        self._session.go_to(step)

    def _refresh(self) -> None:
        state = self._session.state
        self.setVisible(state.editing_slides)
        if not state.editing_slides:
            return
        deck, slide = state.deck, state.deck.slide
        self._list_slides()
        for widget in self.title, self.note, self._delete, self._replace:
            widget.setEnabled(bool(slide))
        self._up.setEnabled(bool(deck.current))
        self._down.setEnabled(bool(slide) and deck.next_index < len(deck.slides))
        self._undo.setEnabled(bool(deck.history.earlier))
        self._redo.setEnabled(bool(deck.history.undone))
        # Setting the same text again would move the cursor.
        title, note = (slide.title, slide.note) if slide else ("", "")
        if self.title.text() != title:
            self.title.setText(title)
            self.title.setCursorPosition(0)
        if self.note.toPlainText() != note:
            with QSignalBlocker(self.note):
                self.note.setPlainText(note)
        self._show_steps()

    def _list_slides(self) -> None:
        deck = self._session.state.deck
        # The items stay where they can, since one may be in the middle of a drag.
        with QSignalBlocker(self.list):
            while self.list.count() > len(deck.slides):
                self.list.takeItem(self.list.count() - 1)
            self.list.addItems([""] * (len(deck.slides) - self.list.count()))
            for index, slide in enumerate(deck.slides):
                self.list.item(index).setText(f"{index + 1}.  {slide.title}")
            self.list.setCurrentRow(-1 if deck.current is None else deck.current)

    def _show_steps(self) -> None:
        """They can be chosen while the slide's own run is on screen."""
        slide, picture = self._session.state.deck.slide, self._session.picture
        steps, most = range(1), 0
        if slide and picture and picture.complete and slide.is_shown_by(picture.experiment):
            steps, most = slide.steps(picture.trace), picture.trace.last_step
        self._steps.setEnabled(most > 0)
        for box, step in (self.first, steps[0]), (self.last, steps[-1]):
            with QSignalBlocker(box):
                box.setSpecialValueText("" if most else "–")
                box.setMaximum(most)
                box.setValue(step)
