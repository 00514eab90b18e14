"""Playback: moving the session's step in time, with the transitions between steps."""

import math
import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from guiapp.figures.panel import Moment
from guiapp.figures.scene import Scene
from guiapp.ui.session import Session

_FRAME_MS = 16
_RUN_SECONDS, _RUN_FRAMES = 2.5, 50  # at most, to play to a goal


class Player(QObject):
    moved = Signal()  # for every frame
    stepped = Signal()  # by the user or by playing, not by a new scene
    state_changed = Signal()  # the step, the last step, or whether it plays

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self._tab_name = session.state.tab_name
        self.moment = Moment(0)  # on the way to the session's step, or at it
        self.playing = False
        self.speed = 1.0
        self._scene: Scene | None = None
        self._began = 0.0
        self._run: range | None = None  # the steps on the way to a goal
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        session.step_changed.connect(self._follow)

    @property
    def step(self) -> int:
        return self._session.step

    @property
    def last(self) -> int:
        return self._session.last_step

    @property
    def goal(self) -> int | None:
        """The step at which it will stop, if it is playing to one."""
        return self._run.stop if self.playing and self._run else None

    def load(self, scene: Scene | None) -> None:
        """The scene sets the pace. Playing goes on, unless it is another tab's."""
        if self._tab_name != self._session.state.tab_name:
            self._tab_name = self._session.state.tab_name
            self.stop()
        was_waiting = self.playing and self._scene is None
        self._scene = scene
        if scene is None:
            self._timer.stop()
        if was_waiting and scene:
            self.play()
        elif self.step != self.moment.step or not self._timer.isActive():
            self._show(Moment(self.step))
        self.state_changed.emit()

    def _follow(self) -> None:
        """Another part has moved the step."""
        if self.step != self.moment.step:
            self.playing = False
            self._show(Moment(self.step))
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
        self.playing, self._run = True, None
        if self.step < self.last:
            self._arrive(self.step + 1, animate=True)
        else:
            self._arrive(0, animate=False)

    def play_to(self, goal: int) -> None:
        """A few seconds at most, so a long way skips steps."""
        if goal <= self.step + 1:
            self.forward()
        else:
            stride = math.ceil((goal - self.step) / _RUN_FRAMES)
            self.playing, self._run = True, range(self.step, goal, stride)
            self._advance()

    def _advance(self) -> None:
        if self._run:
            goal = min(self._run.stop, self.last)
            step = min(self.step + self._run.step, goal)
            self.playing = step < goal
            self._arrive(step, animate=False)
        else:
            self._arrive(self.step + 1, animate=True)

    def _dwell(self, scene: Scene) -> float:
        if self._run:
            return min(scene.dwell + scene.transition, _RUN_SECONDS / len(self._run))
        return scene.dwell

    def stop(self) -> None:
        self.playing = False
        self._timer.stop()

    def _arrive(self, step: int, animate: bool) -> None:
        if scene := self._scene:
            self._began = time.monotonic()
            step = min(max(step, 0), self.last)
            # First, so that `_follow` has nothing to do.
            self.moment = Moment(step, 0 if animate and scene.transition else 1)
            self._session.go_to(step)
            self._show(self.moment)
            self.stepped.emit()
        self.state_changed.emit()

    def _show(self, moment: Moment) -> None:
        self.moment = moment
        self._timer.stop()
        if moment.progress < 1:
            self._timer.start(_FRAME_MS)
        elif self.playing and self._scene:
            if self.step < self.last:
                self._timer.start(round(1000 * self._dwell(self._scene) / self.speed))
            elif not self._session.picture or self._session.picture.complete:
                self.playing = False
                self.state_changed.emit()
        self.moved.emit()

    def _tick(self) -> None:
        if self.moment.progress < 1 and self._scene:
            elapsed = (time.monotonic() - self._began) * self.speed
            self._show(Moment(self.step, min(1, elapsed / (self._scene.transition or 1e-9))))
        elif self.playing:
            self._advance()
