"""Running exports in the background, so that the window stays usable."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from guiapp.data.wording import counted
from guiapp.errors import InputError
from guiapp.export.files import export, targets
from guiapp.export.images import render
from guiapp.export.job import Job
from guiapp.export.options import Format
from guiapp.ui import file_dialogs
from guiapp.ui.export_dialog import ExportDialog, as_image, remembered_options
from guiapp.ui.jobs import Lane
from guiapp.ui.session import Session
from guiapp.ui.stage import Stage
from guiapp.ui.widgets import Activity


class Exporter(QObject):
    told = Signal(object)
    failed = Signal(object)

    def __init__(self, window: QWidget, session: Session, stage: Stage) -> None:
        super().__init__(window)
        self._window, self._session, self._stage = window, session, stage
        self._writing, self._copying = Lane(self), Lane(self)
        self.activity = Activity(self._writing)
        self._writing.finished.connect(self.told)
        self._copying.finished.connect(self._put_on_clipboard)
        for lane in self._writing, self._copying:
            lane.failed.connect(self.failed)

    def open_dialog(self) -> None:
        job, scene, picture = self._stage.job(), self._stage.scene, self._session.picture
        if self._writing.busy:
            self.failed.emit(InputError("An export is running. Wait for it, or cancel it."))
        elif not (job and scene and picture and picture.complete):
            self.failed.emit(InputError("There is nothing to export until the fit has ended."))
        else:
            dialog = ExportDialog(self._window, job, [slot.panel.name for slot in scene.slots])
            dialog.save_asked.connect(self.save, Qt.ConnectionType.QueuedConnection)
            dialog.copy_asked.connect(self._copy)
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

    def save(self, job: Job, format: Format) -> None:
        name = f"{Path(job.experiment.source.origin.name).stem}-{job.experiment.method}"
        if format.suffix == ".csv":
            name += f"-{format.name}"
        path = file_dialogs.choose_to_write(self._window, "Export", name, format.suffix)
        if not path:
            return
        # The file dialog has asked about the name that was typed, but not about these.
        taken = [each for each in targets(job, format.name, path) if each != path and each.exists()]
        others = counted(len(taken), "other file")
        if taken and not file_dialogs.may_replace(self._window, "Export", others):
            return

        def write(report: Callable[[float], None]) -> str:
            return export(replace(job, report=report), format.name, path)

        self.activity.begin("Exporting")
        self._writing.start(write)

    def copy_figure(self) -> None:
        if job := self._stage.job():
            self._copy(replace(job, options=remembered_options()))

    def _copy(self, job: Job) -> None:
        self._copying.start(lambda _: render(job))

    def _put_on_clipboard(self, pixels: np.ndarray) -> None:
        QApplication.clipboard().setImage(as_image(pixels))
        self.told.emit("Copied the figure to the clipboard.")
