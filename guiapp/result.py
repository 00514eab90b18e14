"""`guiapp.run` and its result: a method without the window. The commands are built on this."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from guiapp.data.decisions import Decided
from guiapp.data.examples import EXAMPLES
from guiapp.data.options import ColumnOptions, Preparation, ReadOptions
from guiapp.errors import InputError, check_display
from guiapp.experiment import running
from guiapp.experiment.keywords import as_asked, checked_step, plain_values, refuse_unknown
from guiapp.experiment.lecture import NO_LECTURE, Lecture
from guiapp.experiment.opening import Data, open_with_lecture
from guiapp.experiment.pinning import pin_label, run_pin
from guiapp.experiment.predicting import Predicted, predict_table, read_new_table
from guiapp.experiment.state import Experiment
from guiapp.experiment.writing import is_same_file
from guiapp.export.formats import FORMATS, implied_formats, with_formats
from guiapp.export.frames import like_frame
from guiapp.export.options import ExportOptions
from guiapp.methods import METHODS, methods_on
from guiapp.traces.trace import Trace

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from guiapp.export.job import Job

# Given a label such as "Fitting", it shows the fraction done, or None if there is no telling.
ProgressBar = Callable[[str], AbstractContextManager[Callable[[float | None], None]]]


def _unseen(label: str) -> AbstractContextManager[Callable[[float | None], None]]:
    return nullcontext(lambda _: None)


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Every step of one method on one table. `step` is the one that it shows unless told."""

    experiment: Experiment
    trace: Trace
    step: int
    input_file: Path | None = None
    predicted: Predicted | None = None  # the table that was given as `predict`
    accepted_all: bool = False
    pinned_trace: Trace | None = None
    lecture: Lecture = NO_LECTURE  # the slides of the file that it came from
    is_as_saved: bool = False  # no option was given, so those slides are what was meant
    input_frame: pd.DataFrame | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know about how the table was read."""
        return self.experiment.recipe.notes(self.trace.split.dataset)

    def __repr__(self) -> str:
        summary = self.experiment.record.wording(self.trace).summary(self.step, self.notes)
        if (pinned := self.experiment.pinned) and (trace := self.pinned_trace):
            caption = pinned.record.wording(trace).caption(self._pinned_step(trace))
            summary += f"\nPinned ({pin_label(self.experiment)}): {caption}"
        return f"{summary}\n{self.predicted.summary}" if self.predicted else summary

    def _pinned_step(self, trace: Trace) -> int:
        pin = self.experiment.pin
        if pin and not trace.steps_align:
            return min(pin.step, trace.last_step)
        is_answer = self.step == self.trace.result_step
        return trace.result_step if is_answer else min(self.step, trace.last_step)

    def _repr_png_(self) -> bytes:
        from guiapp.export.notebook import whole_figure

        return whole_figure(self.job(None, ExportOptions(1400, 790)))._repr_png_()

    def figure(self, step: int | None = None, **options: Any) -> "Figure":
        """A matplotlib Figure with one Axes for each panel, whose label is the panel's name.

        `options` are the flags for pictures, such as width=800 or background="dark".
        """
        from guiapp.export.notebook import whole_figure

        refuse_unknown(options, FORMATS["png"].options, "A figure")
        return whole_figure(self.job(step, ExportOptions(**plain_values(options))))

    def plot(self, panel: str, ax: "Axes | None" = None, step: int | None = None) -> "Axes":
        """Draws one panel, such as "accuracy", on this Axes or else in a new figure."""
        from guiapp.export.notebook import plot_panel

        if ax is None:
            return self.figure(step, panel=panel, width=900, height=640).axes[0]
        plot_panel(self.job(step), panel, ax)
        return ax

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints, as plain dicts and lists. It covers the whole run."""
        document = self.trace.to_json() | {"notes": self.notes}
        if self.pinned_trace:
            label = pin_label(self.experiment)
            document["pinned"] = {"label": label} | self.pinned_trace.to_json()
        if self.predicted:
            labels = self.predicted.results["prediction"].tolist()
            document["predicted"] = {"labels": labels, "notes": self.predicted.notes}
        return dict(json.loads(json.dumps(document, allow_nan=False)))

    def rows(self, step: int | None = None) -> pd.DataFrame:
        """Every row of the table, with its number, its split and its results."""
        from guiapp.export.tables import all_rows

        return self._as_given(all_rows(self.job(step)), self.input_frame, first=1)

    def corrected(self) -> pd.DataFrame:
        """The table with the decisions applied. A file's rows are indexed by place, from 0."""
        from guiapp.export.corrections import corrected_rows

        return self._as_given(corrected_rows(self.job()), self.input_frame)

    def _as_given(
        self, rows: pd.DataFrame, frame: pd.DataFrame | None, first: int = 0
    ) -> pd.DataFrame:
        if frame is None:
            return rows
        return like_frame(rows, frame, Decided(self.experiment.source.decisions).edits, first)

    def predict(self, data: Data | None = None) -> pd.DataFrame:
        """A new table's rows, with `prediction` and a `probability_<class>` for each class.

        By default it is the table that was given to `run`. `attrs["notes"]` counts its gaps and
        unseen values.
        """
        from guiapp.export.tables import predicted_rows

        predicted = self.predicted
        if data is not None:
            predicted = predict_table(self.trace, self.step, read_new_table(data))
        rows = predicted_rows(replace(self.job(), predicted=predicted))
        if isinstance(data, pd.DataFrame):
            rows = like_frame(rows, data)
        rows.attrs["notes"] = predicted.notes if predicted else ()
        return rows

    def save(
        self,
        path: str | PathLike[str],
        format: str | None = None,
        *,
        step: int | None = None,
        overwrite: bool = False,
        **options: Any,
    ) -> None:
        """Any export. The extension picks the format, unless `format` does, as `--as` would.

        `options` are the flags for exports, such as width=800, panel="accuracy" or speed=2.
        """
        if format is not None and format not in FORMATS:
            raise InputError(f"There is no format {format!r}. There are: {', '.join(FORMATS)}.")
        chosen = ExportOptions.take(plain_values(options))
        meant = self if step is None else replace(self, is_as_saved=False)
        [(format, path)] = meant.files([Path(path)], [format] if format else [], chosen)
        refuse_unknown(options, FORMATS[format].options, f"The {format} format")
        list(self.write(self.job(step, chosen), [(format, path)], overwrite))

    def show(self) -> None:
        """Opens the window on this result, and waits until it is closed.

        Where the caller has a Qt application of its own, as after `%gui qt`, it returns at once.
        """
        check_display()
        from guiapp.ui.showing import show

        show(replace(self.experiment, step=self.step), self.trace, self.lecture)

    def job(self, step: int | None = None, options: ExportOptions | None = None) -> "Job":
        """What a figure or an export of one step is made from."""
        # matplotlib is loaded only when there is something to draw or write.
        from guiapp.export.job import Job

        step = self.step if step is None else checked_step(step, self.trace)
        return Job(
            self.experiment,
            self.trace,
            step,
            options or ExportOptions(),
            predicted=self.predicted,
            pinned_trace=self.pinned_trace,
            lecture=self.lecture,
        )

    def files(
        self, paths: list[Path], variants: list[str], options: ExportOptions
    ) -> list[tuple[str, Path]]:
        """Each path with its format."""
        lecturing = self.is_as_saved and len(self.lecture.slides) > 1
        implied = implied_formats(options, bool(self.predicted), self.accepted_all, lecturing)
        return with_formats(paths, variants, implied, self.input_file)

    def write(
        self,
        job: "Job",
        files: Sequence[tuple[str, Path]],
        overwrite: bool = False,
        progress: ProgressBar = _unseen,
    ) -> Iterator[str]:
        """Checks every format and path, then writes each and says what was done."""
        from guiapp.export.files import check_outputs, export, targets

        check_outputs(job, files, overwrite)
        for format, path in files:
            # Some exports write more files than the one that the user named.
            for other in set(targets(job, format, path)) - {path}:
                if self.input_file and is_same_file(other, self.input_file):
                    raise InputError(
                        f"That would also write {other}, which is the input. Use another name."
                    )
        for format, path in files:
            with progress(f"Writing {path.name}") as show:
                message = export(replace(job, report=show), format, path, overwrite)
            yield message


def run(command: str, data: Data | None = None, **options: Any) -> Result:
    """Runs a command, such as "boost", on an example, a file or a DataFrame.

    `options` are its flags, such as target="species", rounds=50 or optimize=False. One that does
    not apply raises a `ValueError`, as does bad data.
    """
    return compute(command, data, options)


def compute(
    command: str, data: Data | None, options: Mapping[str, Any], progress: ProgressBar = _unseen
) -> Result:
    if command not in METHODS:
        raise InputError(f"There is no command {command!r}. There are: {', '.join(METHODS)}.")
    method, values = METHODS[command], plain_values(options)
    groups = method.settings, method.view, Preparation, ColumnOptions, ReadOptions
    names = [name for group in groups for name in group.specs()]
    if method.is_model:
        names.append("predict")
    if method.takes_decisions:
        names.append("accept_all")
    refuse_unknown(values, [*names, *methods_on(method), "step", "slide"], command)
    new_data, step = values.pop("predict", None), values.pop("step", None)
    accept_all = values.pop("accept_all", False)
    if not isinstance(accept_all, bool):
        raise InputError(f"accept_all must be True or False, not {accept_all!r}.")
    data = method.example if data is None else data
    if not isinstance(data, str | PathLike | pd.DataFrame):
        raise InputError(
            f"The data must be an example's name, a path or a DataFrame, not {type(data).__name__}."
        )
    reading, columns = ReadOptions.take(values), ColumnOptions.take(values)
    with progress("Reading") as show:
        slide = values.pop("slide", None)
        opened, lecture = open_with_lecture(data, reading, columns, show, slide)
        # Read before the fit, so that a slip is refused at once.
        same = ReadOptions(encoding=reading.encoding, decimal=reading.decimal)
        new_table = None if new_data is None else read_new_table(new_data, same, show)
    experiment = as_asked(opened, command, values)
    if new_table and not experiment.record.is_model:
        title = experiment.record.title.lower()
        raise InputError(f"A {title} is no single model, so it cannot predict (--predict).")
    with progress("Fitting") as show:
        trace = running.run(experiment, lambda done: show(done.fraction))
        pinned_trace = run_pin(experiment, lambda done: show(done.fraction))
    if accept_all:
        decisions = experiment.source.decisions + trace.acceptable
        experiment, trace = experiment.with_decisions(decisions), trace.with_decisions(decisions)

    if step is not None:
        step = checked_step(step, trace)
    elif experiment.step is not None:
        step = min(experiment.step, trace.last_step)
    elif _is_question(experiment, options):
        step = 0
    else:
        step = trace.result_step
    is_file = not isinstance(data, pd.DataFrame) and data not in EXAMPLES
    input_file = Path(str(data)).resolve() if is_file else None
    predicted = predict_table(trace, step, new_table) if new_table else None
    return Result(
        experiment,
        trace,
        step,
        input_file,
        predicted,
        accepted_all=accept_all,
        pinned_trace=pinned_trace,
        lecture=lecture,
        is_as_saved=not options,
        input_frame=data.copy(deep=False) if isinstance(data, pd.DataFrame) else None,
    )


def _is_question(experiment: Experiment, options: Mapping[str, Any]) -> bool:
    """Whether a class is to guess, so that the picture must not be of the method's answer."""
    naming_a_step = experiment.settings.specs().keys() & experiment.record.resets_step
    wants_answer = any(options.get(name) is not None for name in ("predict", *naming_a_step))
    return bool(options.get("hide_next")) and not wants_answer
