"""Playback: an index that moves over a trace's steps, with the transitions between them."""

import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from guiapp.figures.panel import Moment
from guiapp.figures.scene import Scene

_FRAME_MS = 16


class Player(QObject):
    moved = Signal()  # for every frame
    stepped = Signal()  # by the user or by playing, not by a new scene
    state_changed = Signal()  # the step, the last step, or whether it plays

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.moment = Moment(0)
        self.playing = False
        self.speed = 1.0
        self._scene: Scene | None = None
        self._more_coming = False
        self._began = 0.0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def step(self) -> int:
        return self.moment.step

    @property
    def last(self) -> int:
        return self._scene.last_step if self._scene else 0

    def load(self, scene: Scene | None, step: int, more_coming: bool = False) -> None:
        was_waiting = self.playing and self._scene is None
        self._scene, self._more_coming = scene, more_coming
        step = min(step, self.last)
        if scene is None:
            self._timer.stop()
        if was_waiting and scene:
            self.moment = Moment(step)
            self.play()
        elif step != self.step or not self._timer.isActive():
            self._show(Moment(step))
        self.state_changed.emit()

    def go(self, step: int) -> None:
        self.playing = False
        self._arrive(step, animate=False)

    def forward(self) -> None:
        """Any transition that is under way is cut short, so keys never queue up."""
        self.playing = False
        self._arrive(self.step + 1, animate=self.step < self.last)

    def back(self) -> None:
        self.go(self.step - 1)

    def toggle(self) -> None:
        if self.playing:
            self.go(self.step)
        else:
            self.play()

    def play(self) -> None:
        self.playing = True
        if self.step < self.last:
            self._arrive(self.step + 1, animate=True)
        else:
            self._arrive(0, animate=False)

    def stop(self) -> None:
        self.playing = False
        self._timer.stop()

    def _arrive(self, step: int, animate: bool) -> None:
        if scene := self._scene:
            self._began = time.monotonic()
            self._show(
                Moment(min(max(step, 0), self.last), 0 if animate and scene.transition else 1)
            )
            self.stepped.emit()
        self.state_changed.emit()

    def _show(self, moment: Moment) -> None:
        self.moment = moment
        self._timer.stop()
        if moment.progress < 1:
            self._timer.start(_FRAME_MS)
        elif self.playing and self._scene:
            if self.step < self.last:
                self._timer.start(round(1000 * self._scene.dwell / self.speed))
            elif not self._more_coming:
                self.playing = False
                self.state_changed.emit()
        self.moved.emit()

    def _tick(self) -> None:
        if self.moment.progress < 1 and self._scene:
            elapsed = (time.monotonic() - self._began) * self.speed
            self._show(Moment(self.step, min(1, elapsed / (self._scene.transition or 1e-9))))
        elif self.playing:
            self._arrive(self.step + 1, animate=True)
