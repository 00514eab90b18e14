"""Starting and ending the program. The window is on screen before the slow imports begin."""

import gc
import os
import signal
import socket
import sys
from importlib.resources import files
from typing import Any

from PySide6.QtCore import QSocketNotifier, Qt, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QLabel

from guiapp.experiment.writing import TERMINATIONS, discard_unfinished
from guiapp.ui import jobs
from guiapp.ui.shell import Shell

_BY_SIGNAL = 128  # plus its number, as a shell reports it


def main() -> int:
    """`guiapp-window [DATA]`. It has no console, so any problem is told in the window."""
    os.environ.pop("MPLBACKEND", None)
    return run_window({"data": sys.argv[1]} if len(sys.argv) > 1 else {})


def run_window(values: dict[str, Any]) -> int:
    """`values` are the data and the settings that were given on the command line."""
    qInstallMessageHandler(_explain_no_display)
    app = make_application()
    qInstallMessageHandler(None)
    shell = Shell()
    shell.setCentralWidget(QLabel("Starting guiapp…", alignment=Qt.AlignmentFlag.AlignCenter))
    shell.show_now()

    # Collecting garbage while importing would only walk over what is there to stay.
    gc.disable()
    from guiapp.figures.style import house_style
    from guiapp.ui.workbench import Workbench

    favour_the_window()
    with house_style():
        workbench = Workbench(shell)
        sys.excepthook = lambda _kind, error, _traceback: workbench.messages.report(error)
        workbench.documents.start(values)
        status = _run_until_closed(app) if shell.isVisible() else 0

    workbench.stop()
    shell.hide()
    if not jobs.join_all(timeout=2):
        # One large tree cannot be interrupted, and nobody wants it any more.
        discard_unfinished()
        os._exit(status)
    shell.deleteLater()
    app.shutdown()
    return status


def make_application() -> QApplication:
    app = QApplication(["guiapp"])
    app.setStyle("Fusion")
    app.setDesktopFileName("guiapp")
    app.setWindowIcon(QIcon(str(files("guiapp.resources") / "guiapp.svg")))
    return app


def _explain_no_display(kind: QtMsgType, _: object, message: str) -> None:
    """Qt aborts after a fatal message, such as when DISPLAY names a screen that is gone."""
    if kind != QtMsgType.QtFatalMsg:
        print(message, file=sys.stderr)
        return
    print(
        "guiapp: the display cannot be opened. guiapp --help lists commands that need none.",
        file=sys.stderr,
        flush=True,
    )
    os._exit(2)


def favour_the_window() -> None:
    """Keeps the garbage collector and busy workers from holding up the GUI thread for long."""
    gc.freeze()
    gc.enable()
    sys.setswitchinterval(0.0005)


def _run_until_closed(app: QApplication) -> int:
    # Python sees Ctrl+C only when it next runs, so the signal also wakes the event loop.
    listener, waker = socket.socketpair()
    with listener, waker:
        waker.setblocking(False)
        signal.set_wakeup_fd(waker.fileno())
        for each in signal.SIGINT, *TERMINATIONS:
            if signal.getsignal(each) is not signal.SIG_IGN:  # as under nohup
                signal.signal(each, lambda number, _: app.exit(_BY_SIGNAL + number))
        notifier = QSocketNotifier(listener.fileno(), QSocketNotifier.Type.Read, app)
        notifier.activated.connect(lambda: listener.recv(64))
        status = app.exec()
        notifier.setEnabled(False)
        signal.set_wakeup_fd(-1)
    return status
