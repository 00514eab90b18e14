"""The step's caption, under the figure."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from guiapp.figures.theme import TITLE
from guiapp.ui.widgets import PlainLabel

_LEAST_LINES, _MOST_LINES = 2, 5


class Caption(QWidget):
    """It grows if it must but does not shrink within a run, so that the figure holds still."""

    def __init__(self) -> None:
        super().__init__()
        self._text_scale = 1.0
        # It is in no layout and has a fixed size, or each new text would lay the window out again.
        self.label = PlainLabel(wrap=True)
        self.label.setParent(self)
        # A screen reader would say a name in place of the text.
        self.label.setAccessibleDescription("Caption")
        self.label.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.label.setContentsMargins(12, 2, 12, 4)
        self.label.setBackgroundRole(QPalette.ColorRole.Base)
        self.label.setAutoFillBackground(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_text(self, text: str, text_scale: float) -> None:
        if (text, text_scale) != (self.label.text(), self._text_scale):
            self._text_scale = text_scale
            self.label.setText(text)
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.label.setFixedSize(self.size())
        if event.size().width() != event.oldSize().width():
            self.shrink()

    def shrink(self) -> None:
        self._set_height(self._height_of(_LEAST_LINES))
        self._fit()

    def _set_height(self, height: int) -> None:
        self.setFixedHeight(height)
        self.label.setFixedHeight(height)  # no resize event comes while the window is being shown

    def _height_of(self, lines: int) -> int:
        return lines * self.fontMetrics().lineSpacing() + 8

    def _fit(self) -> None:
        font = self.font()
        size = round(TITLE * self._text_scale * max(self.width() / 1030, 1) ** 0.6)
        if font.pixelSize() != size:
            font.setPixelSize(size)
            self.setFont(font)
            self._set_height(self._height_of(_LEAST_LINES))
        needed = self.label.heightForWidth(self.width())
        if self.isVisible() and needed > self.height():
            self._set_height(min(needed, self._height_of(_MOST_LINES)))
