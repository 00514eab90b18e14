"""Running exports in the background, so that the window stays usable."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from guiapp.data.wording import counted
from guiapp.errors import InputError
from guiapp.experiment.predicting import predict_table, read_new_table
from guiapp.export.files import check_outputs, export, targets
from guiapp.export.formats import FORMATS, Format, copy_suffix
from guiapp.export.images import render
from guiapp.export.job import Job
from guiapp.export.own_tables import is_users_table
from guiapp.progress import Report
from guiapp.ui import file_dialogs
from guiapp.ui.export_dialog import ExportDialog, as_image, remembered_options
from guiapp.ui.jobs import Lane
from guiapp.ui.session import Session
from guiapp.ui.stage import Stage
from guiapp.ui.widgets import Activity

_BUSY = "An export is running. Wait for it, or cancel it."


class Exporter(QObject):
    told = Signal(object)
    failed = Signal(object)

    def __init__(self, window: QWidget, session: Session, stage: Stage) -> None:
        super().__init__(window)
        self._window, self._session, self._stage = window, session, stage
        self._writing, self._copying = Lane(self), Lane(self)
        self.activity = Activity(self._writing)
        self._after_writing: Callable[[], object] | None = None
        self._has_written = False
        self._writing.finished.connect(self._on_written)
        self._copying.finished.connect(self._put_on_clipboard)
        self._predicting = Lane(self)
        self.predicting = Activity(self._predicting)
        self._predicting.finished.connect(self._offer)
        for lane in self._writing, self._copying, self._predicting:
            lane.failed.connect(self.failed)

    def _job_on_screen(self) -> Job | None:
        """None, with the reason, if nothing can be exported now."""
        job, picture = self._stage.job(), self._session.picture
        if self._writing.busy:
            self.failed.emit(InputError(_BUSY))
        elif not (job and picture and picture.complete):
            self.failed.emit(InputError("There is nothing to export until the fit has ended."))
        else:
            return job
        return None

    def open_dialog(self) -> None:
        if job := self._job_on_screen():
            self._offer(job)

    def save_corrected(self) -> None:
        if job := self._job_on_screen():
            self.save(job, FORMATS["corrected"])

    def predict(self) -> None:
        """The dialog then shows the predictions, and counts the gaps and unseen values."""
        if not (job := self._job_on_screen()):
            return
        if not job.experiment.record.is_model:
            self.failed.emit(InputError("Only a single model can predict. Go to the tab of one."))
        elif path := file_dialogs.choose_table(self._window, "Predict a new table"):

            def work(report: Report) -> Job:
                table = read_new_table(path, report=report)
                return replace(job, predicted=predict_table(job.trace, job.step, table))

            self.predicting.begin("Predicting")
            self._predicting.start(work)

    def _offer(self, job: Job) -> None:
        if scene := self._stage.scene:
            dialog = ExportDialog(self._window, job, scene)
            dialog.save_asked.connect(self.save, Qt.ConnectionType.QueuedConnection)
            dialog.copy_asked.connect(self._copy)
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

    def save(self, job: Job, format: Format) -> None:
        # A slow prediction's dialog can open after another export has begun.
        if self._writing.busy:
            self.failed.emit(InputError(_BUSY))
            return
        name = f"{Path(job.experiment.source.origin.name).stem}-{job.experiment.method}"
        if job.predicted and format.name == "predictions":
            name = Path(job.predicted.table.name).stem
        if format.is_lecture:
            name = "lecture"
        if format.suffix == ".csv":
            name += f"-{format.name}"
        suffix = format.suffix
        if format.name == "corrected":
            suffix = copy_suffix(job.experiment.source.file)
        path = file_dialogs.choose_to_write(self._window, "Export", name, suffix)
        if not path:
            return
        try:
            check_outputs(job, [(format.name, path)], overwrite=True)
        except InputError as error:
            self.failed.emit(error)
            return
        if not self._may_write(job, format, path):
            return

        def write(report: Report) -> str:
            return export(replace(job, report=report), format.name, path, overwrite=True)

        self._after_writing, self._has_written = None, False
        self.activity.begin("Exporting")
        self._writing.start(write)

    def _may_write(self, job: Job, format: Format, path: Path) -> bool:
        """The file dialog has asked about the name that was typed, but knows no more."""
        if is_users_table(job, format.name, path):
            return file_dialogs.may_replace_table(self._window, path)
        taken = [each for each in targets(job, format.name, path) if each != path and each.exists()]
        others = counted(len(taken), "other file")
        return not taken or file_dialogs.may_replace(self._window, "Export", others)

    def _on_written(self, message: str) -> None:
        self._has_written = True
        self.told.emit(message)
        if self._after_writing:
            self._after_writing()

    def may_quit(self, later: Callable[[], object]) -> bool:
        """Whether the window can close now. If an export is to end first, `later` runs then."""
        if not self._writing.busy:
            return True
        self._after_writing = None
        button = QMessageBox.StandardButton
        answer = QMessageBox.question(
            self._window,
            "Quit",
            "An export is still running. Finish it before quitting?",
            button.Yes | button.No | button.Cancel,
            button.Yes,
        )
        self._after_writing = later if answer == button.Yes else None
        # It may have ended while the question was open.
        return answer == button.No or (answer == button.Yes and self._has_written)

    def copy_figure(self) -> None:
        if job := self._stage.job():
            self._copy(replace(job, options=remembered_options()))

    def _copy(self, job: Job) -> None:
        self._copying.start(lambda _: render(job))

    def _put_on_clipboard(self, pixels: np.ndarray) -> None:
        QApplication.clipboard().setImage(as_image(pixels))
        self.told.emit("Copied the figure to the clipboard.")
