"""The slide's title and note, above the figure."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QPalette, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from guiapp.data.wording import counted
from guiapp.ui.appearance import Appearance
from guiapp.ui.lecture.clicker import Clicker
from guiapp.ui.session import Session
from guiapp.ui.widgets import described

_TITLE, _NOTE, _LEAST = 20, 16, 11  # pixels, at the usual size
_MOST_HEIGHT = 0.2  # of the window's, for the note


def _words(role: QPalette.ColorRole = QPalette.ColorRole.Text) -> QLabel:
    """The author's own, so unlike a message they keep any flags."""
    label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
    label.setForegroundRole(role)
    label.setMinimumWidth(1)
    return label


class SlideBar(QWidget):
    def __init__(self, session: Session, clicker: Clicker, appearance: Appearance) -> None:
        super().__init__()
        self._session, self._appearance = session, appearance
        self.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        self.setAutoFillBackground(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.title, self.note = _words(), _words()
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.status = _words(QPalette.ColorRole.PlaceholderText)
        self.status.setWordWrap(False)
        self._return = described(QToolButton(), "Back to the slide", "Its own settings (Ctrl+R).")
        self._return.setText("Back to the slide")
        self._return.clicked.connect(clicker.return_to_slide)

        self._top = top = QHBoxLayout()
        top.setSpacing(6)
        top.addWidget(self.title, 1)
        top.addWidget(self._return)
        for name, arrow, tip, action in (
            (
                "Go back",
                Qt.ArrowType.LeftArrow,
                "Back through the lecture (Page Up).",
                clicker.back,
            ),
            (
                "Go on",
                Qt.ArrowType.RightArrow,
                "On through the lecture (Page Down).",
                clicker.forward,
            ),
        ):
            button = described(QToolButton(autoRaise=True), name, tip)
            button.setArrowType(arrow)
            button.setIconSize(QSize(22, 22))
            button.clicked.connect(action)
            top.addWidget(button)
        top.insertWidget(3, self.status)
        self._layout = layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 4, 10, 6)
        layout.setSpacing(0)
        layout.addLayout(top)
        layout.addWidget(self.note)
        for signal in (
            session.deck_changed,
            session.experiment_changed,
            session.picture_changed,
            session.fitter.progressed,
            session.fitter.settled,
            appearance.changed,
        ):
            signal.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        session, deck = self._session, self._session.state.deck
        self.setVisible(bool(deck.slides))
        if not deck.slides:
            return
        title, note, departure = deck.lecture.title, "Page Down begins the lecture.", ""
        status = counted(len(deck.slides), "slide")
        if slide := deck.slide:
            title, note = slide.title, slide.note
            departure = slide.departure(session.experiment)
            status = f"{deck.next_index} / {len(deck.slides)}"
            picture = session.picture
            if not departure and not (picture and slide.is_shown_by(picture.experiment)):
                # The picture is still the last slide's, or there is none.
                status += ", not fitted" if session.fitter.has_failed else ", fitting…"
        if departure and note:
            note = f"Written for {departure}: {note}"
        self.title.setText(title)
        self.status.setText(status)
        self.note.setText(note)
        role = QPalette.ColorRole
        for label in self.title, self.note:
            label.setForegroundRole(role.PlaceholderText if departure else role.Text)
        self._return.setVisible(bool(departure))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit()

    def _fit(self) -> None:
        """Type grows with the window. A long note is set smaller, to leave room for the figure."""
        scale = self._appearance.figure_scale * max(self.width() / 1280, 1) ** 0.6
        self.title.setFont(_font(round(_TITLE * scale), bold=True))
        margins = self._layout.contentsMargins()
        width = self.width() - margins.left() - margins.right()
        room = round(_MOST_HEIGHT * self.window().height())
        self.note.setMinimumHeight(0)
        for size in range(round(_NOTE * scale), _LEAST - 1, -1):
            self.note.setFont(_font(size))
            if self.note.heightForWidth(width) <= room:
                break
        height = self.note.heightForWidth(width) if self.note.text() else 0
        self.note.setFixedHeight(min(height, room))
        heading = max(self._top.heightForWidth(width), self._return.sizeHint().height())
        self.setFixedHeight(heading + min(height, room) + margins.top() + margins.bottom())


def _font(pixels: int, bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font
