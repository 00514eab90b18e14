"""All of the window's threads. The newest request wins, and older ones are cancelled."""

import os
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

Work = Callable[[Callable[[Any], None]], Any]  # it is given a function that passes on its progress

THREAD_NAME = "guiapp-job"
# A second thread lets new work start while cancelled work is stuck in one long library call.
THREADS_PER_LANE = 2
REPORT_EVERY = 0.1
_NICENESS = 8


class _CancelledError(BaseException):
    """Unwinds a worker from inside `report`; no `except Exception` on the way can swallow it."""


@dataclass(eq=False)
class _Request:
    work: Work
    reported_at: float = field(default_factory=time.monotonic)
    cancelled: bool = False


class Lane(QObject):
    """Runs one piece of work at a time off the GUI thread, and signals on the GUI thread.

    Work is a function of `report`. It calls `report(anything)` often, which is where it is
    cancelled; about ten of those values a second reach `progressed`. It touches no Qt object.
    """

    progressed = Signal(object)
    finished = Signal(object)
    failed = Signal(object)
    _posted = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._lock = threading.RLock()
        self._current: _Request | None = None
        self._waiting: _Request | None = None
        self._mail: tuple[str, object] | None = None
        self._running = 0
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._current is not None

    def start(self, work: Work) -> None:
        with self._lock:
            self.cancel()
            self._current = self._waiting = _Request(work)
            if self._running < THREADS_PER_LANE:
                self._running += 1
                threading.Thread(target=self._serve, name=THREAD_NAME, daemon=True).start()

    def cancel(self) -> None:
        """Returns at once. Nothing more is heard from the work, so the lane may be destroyed."""
        with self._lock:
            if self._current:
                self._current.cancelled = True
            self._current = self._waiting = self._mail = None

    def _serve(self) -> None:
        if sys.platform == "linux":
            # There it lowers only this thread and those that it starts, so the window comes first.
            os.nice(_NICENESS)
        while True:
            with self._lock:
                request, self._waiting = self._waiting, None
                if request is None:
                    self._running -= 1
                    return
            self._run(request)

    def _run(self, request: _Request) -> None:
        def report(value: object) -> None:
            if request.cancelled:
                raise _CancelledError
            if time.monotonic() - request.reported_at >= REPORT_EVERY:
                request.reported_at = time.monotonic()
                self._post(request, "progressed", value)

        try:
            self._post(request, "finished", request.work(report))
        except _CancelledError:
            pass
        except Exception as error:
            self._post(request, "failed", error)

    def _post(self, request: _Request, signal: str, value: object) -> None:
        # One slot of mail: a slow GUI thread sees the newest value, never a backlog.
        with self._lock:
            if not request.cancelled:
                self._mail = signal, value
                self._posted.emit()

    def _deliver(self) -> None:
        with self._lock:
            if self._mail is None:
                return
            signal, value = self._mail
            self._mail = None
            if signal != "progressed":
                self.cancel()
        getattr(self, signal).emit(value)


def join_all(timeout: float) -> bool:
    """Waits for cancelled work to end, and tells whether all of it did."""
    deadline = time.monotonic() + timeout
    workers = [thread for thread in threading.enumerate() if thread.name == THREAD_NAME]
    for thread in workers:
        thread.join(max(0, deadline - time.monotonic()))
    return not any(thread.is_alive() for thread in workers)
