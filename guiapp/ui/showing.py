"""The window within someone else's program, whose signals and settings are left alone."""

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QApplication

from guiapp.experiment.lecture import Lecture
from guiapp.experiment.saved import Saved
from guiapp.experiment.state import Experiment
from guiapp.traces.trace import Trace
from guiapp.ui.app import make_application
from guiapp.ui.shell import Shell
from guiapp.ui.workbench import Workbench

_OURS = "guiapp_made_it"  # a property of the application
_open_windows: list[Shell] = []  # or they would be collected


def show(experiment: Experiment, trace: Trace, lecture: Lecture) -> None:
    """It waits for the window to close, unless the caller has an application to run it."""
    app = QApplication.instance()
    if app is None:
        app = make_application()
        app.setProperty(_OURS, True)
    _open_windows.append(shell := Shell())
    workbench = Workbench(shell)
    workbench.session.fitter.adopt(experiment, trace)
    workbench.documents.show(Saved(experiment, lecture))
    shell.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    shell.closed.connect(workbench.stop)
    shell.destroyed.connect(lambda: _open_windows.remove(shell))
    shell.show()
    if app.property(_OURS):
        loop = QEventLoop()
        shell.destroyed.connect(loop.quit)
        loop.exec()
