"""The top-level window: its place on screen, and asking before it closes."""

import time
from collections.abc import Callable

from PySide6.QtCore import QByteArray, QEventLoop, QSettings, QSize, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QMainWindow


def remembered() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "guiapp", "guiapp")


class Shell(QMainWindow):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.may_close: Callable[[], bool] = lambda: True
        self.setWindowTitle("guiapp")
        geometry = remembered().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            # Less the title bar, so that it fits a small projector.
            room = self.screen().availableSize() - QSize(4, 32)
            self.resize(QSize(1480, 880).boundedTo(room))

    def show_now(self) -> None:
        """Returns once it is painted, which takes a round trip to the window system."""
        self.show()
        deadline = time.monotonic() + 0.2
        while not self.windowHandle().isExposed() and time.monotonic() < deadline:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
            time.sleep(0.002)
        self.repaint()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.may_close())
        if event.isAccepted() and not self.isFullScreen():
            remembered().setValue("geometry", self.saveGeometry())
        if event.isAccepted():
            self.closed.emit()
