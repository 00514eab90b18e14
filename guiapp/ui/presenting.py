"""Presenting: the whole screen for the figure, its caption and the transport."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from guiapp.ui.session import Session
from guiapp.ui.shell import Shell
from guiapp.ui.stage import Stage


class Presenter(QObject):
    def __init__(
        self, window: QWidget, shell: Shell, session: Session, stage: Stage, hide: Sequence[QWidget]
    ) -> None:
        super().__init__(window)
        self._shell, self._session, self._stage = shell, session, stage
        self._hidden_while_presenting = [shell.menuBar(), *hide]
        session.presenting_changed.connect(self._follow)

    def _follow(self) -> None:
        presenting = self._session.state.presenting
        for widget in self._hidden_while_presenting:
            widget.setVisible(not presenting)
        state, full_screen = self._shell.windowState(), Qt.WindowState.WindowFullScreen
        self._shell.setWindowState(state | full_screen if presenting else state & ~full_screen)
        self._stage.take_focus()
