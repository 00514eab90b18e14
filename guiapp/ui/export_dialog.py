"""One dialog for every export, with a preview. It remembers the choices made in it."""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase, QImage, QKeyEvent, QPixmap
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QLabel,
    QPlainTextEdit,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from guiapp.errors import InputError, describe
from guiapp.export.files import preview
from guiapp.export.formats import FORMATS, Format
from guiapp.export.job import Job
from guiapp.export.options import AUTO, EVERY_STEP, WHOLE, ExportOptions
from guiapp.figures.scene import Scene
from guiapp.ui.forms import ChoiceBox, Form
from guiapp.ui.jobs import Lane
from guiapp.ui.shell import remembered
from guiapp.ui.widgets import button, described, plain_label

_REMEMBERED = ("width", "height", "font_scale", "background", "speed", "paper")
_IN_STEPS = ("first_step", "last_step")  # the steps' control takes a range


def remembered_options() -> ExportOptions:
    with suppress(ValueError, TypeError):
        return ExportOptions(**json.loads(str(remembered().value("export/options"))))
    return ExportOptions()


def as_image(pixels: np.ndarray) -> QImage:
    height, width, _ = pixels.shape
    return QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888).copy()


class ExportDialog(QDialog):
    save_asked = Signal(object, object)  # the job and its format
    copy_asked = Signal(object)

    def __init__(self, parent: QWidget, job: Job, scene: Scene) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        options = replace(remembered_options(), panel=scene.enlarged or WHOLE)
        self._job = replace(job, options=options)
        self._refused = False
        self._lane = Lane(self)
        self._lane.finished.connect(self._show_preview)
        self._lane.failed.connect(self._refuse)
        self.finished.connect(self._lane.cancel)

        fits = {
            "experiment": False,  # that is Save
            "predictions": bool(job.predicted),
            **dict.fromkeys(("corrected", "changes"), bool(job.experiment.source.decisions)),
            "cleaned": job.trace.outliers is not None,
            "suspects": bool(job.trace.suspects(job.step).measure),
        }
        fits |= {name: bool(job.lecture.slides) for name, f in FORMATS.items() if f.is_lecture}
        self._formats = [each for each in FORMATS.values() if fits.get(each.name, True)]
        self.kind = described(ChoiceBox(), "Format", "What to export.")
        self.kind.setMinimumContentsLength(22)
        self.kind.offer(tuple(each.title for each in self._formats))
        self.kind.setCurrentText(str(remembered().value("export/format")))
        if job.predicted:
            self.kind.setCurrentText(FORMATS["predictions"].title)
        self.kind.currentIndexChanged.connect(self._refresh)
        self.form = Form({n: s for n, s in ExportOptions.specs().items() if n not in _IN_STEPS})
        self.form.controls["steps"].offer((AUTO, EVERY_STEP))
        self.form.controls["panel"].offer((WHOLE, *scene.panels))
        self.form.edited.connect(self._edit)
        self.form.refused.connect(self._refuse)
        self.message = plain_label(wrap=True)

        self.picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.picture.setAccessibleName("Preview")
        self.picture.setMinimumSize(320, 180)
        self.text = described(QPlainTextEdit(readOnly=True), "Preview", "How the file begins.")
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._previews = QStackedWidget()
        self._previews.addWidget(self.picture)
        self._previews.addWidget(self.text)

        buttons = QDialogButtonBox()
        self.copy = button("Copy", "Put the figure on the clipboard.", self._copy)
        self.save = button("Save…", "Choose where to write it.", self._save)
        buttons.addButton(self.copy, buttons.ButtonRole.ActionRole)
        buttons.addButton(self.save, buttons.ButtonRole.AcceptRole)
        buttons.addButton(
            button("Cancel", "Export nothing.", self.reject), buttons.ButtonRole.RejectRole
        )

        choices = QVBoxLayout()
        for widget in self.kind, self.form, self.message:
            choices.addWidget(widget)
        choices.addStretch()
        layout = QGridLayout(self)
        layout.addLayout(choices, 0, 0)
        layout.addWidget(self._previews, 0, 1)
        layout.addWidget(buttons, 1, 0, 1, 2)
        layout.setColumnStretch(1, 1)
        self.save.setDefault(True)
        self.resize(parent.size() * 0.8)
        self._refresh()

    @property
    def format(self) -> Format:
        return self._formats[self.kind.currentIndex()]

    def _edit(self, name: str, value: object) -> None:
        changes: dict[str, Any] = {name: value}
        try:
            self._job = replace(self._job, options=replace(self._job.options, **changes))
        except InputError as error:
            self._refresh()
            self._refuse(error)
        else:
            self._refresh()

    def _refresh(self) -> None:
        job, format = self._job, self.format
        values = asdict(job.options)
        self.form.show_values({name: values[name] for name in format.options})
        self.copy.setEnabled("width" in format.options)
        is_prediction = format.name == "predictions"
        self.message.setText(
            job.predicted.summary if job.predicted and is_prediction else format.about
        )
        self._lane.start(lambda report: preview(replace(job, report=report), format.name))

    def _show_preview(self, content: np.ndarray | str) -> None:
        self._previews.setCurrentWidget(self.text if isinstance(content, str) else self.picture)
        if isinstance(content, str):
            self.text.setPlainText(content)
            return
        ratio = self.devicePixelRatioF()
        image = as_image(content).scaled(
            self._previews.size() * ratio,
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        image.setDevicePixelRatio(ratio)
        self.picture.setPixmap(QPixmap.fromImage(image))

    def _refuse(self, error: Exception) -> None:
        self.message.setText(describe(error))
        self._refused = True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # The Enter that ends a bad value must not go on to save with the old one.
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        refused, self._refused = self._refused, False
        if not (is_enter and refused):
            super().keyPressEvent(event)

    def _finish(self) -> None:
        options = {name: getattr(self._job.options, name) for name in _REMEMBERED}
        remembered().setValue("export/options", json.dumps(options))
        remembered().setValue("export/format", self.format.title)
        self.accept()

    def _save(self) -> None:
        self._finish()
        self.save_asked.emit(self._job, self.format)

    def _copy(self) -> None:
        self._finish()
        self.copy_asked.emit(self._job)
