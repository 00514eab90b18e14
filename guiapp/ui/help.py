"""F1: the current method's formulas, and the keys."""

import html
from collections.abc import Iterable

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QTextBrowser, QVBoxLayout, QWidget

from guiapp import __version__
from guiapp.ui.actions import Command
from guiapp.ui.widgets import described, resize_within_screen

_MOUSE = {
    "Wheel, drag": "Zoom and pan all the maps; a double click fits them again",
    "Click a point": "Select its row and show its story",
    "Click a chart": "Go to that step",
    "Enter, Esc": "Leave a control, so that the keys play again",
}


class HelpDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"guiapp {__version__} help")
        self.page = described(QTextBrowser(), "Help", "The method, and the keys.")
        self.page.document().setDocumentMargin(14)
        QVBoxLayout(self).addWidget(self.page)
        resize_within_screen(self, 720, 600)

    def explain(self, page: str, commands: Iterable[Command]) -> None:
        def keys(command: Command) -> str:
            native = QKeySequence.SequenceFormat.NativeText
            return ", ".join(QKeySequence(each).toString(native) for each in command.keys.split())

        uses = {keys(each): each.text.replace("&", "") for each in commands if each.keys} | _MOUSE
        rows = "".join(
            f"<tr><td><b>{html.escape(key)}</b>&emsp;</td><td>{use}</td></tr>"
            for key, use in uses.items()
        )
        self.page.setHtml(f"{page}<h2>Keys and mouse</h2><table>{rows}</table>")
        self.show()
        self.raise_()
