"""A short Python script that prints the numbers on screen. Users' text goes in through repr."""

from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from guiapp.data.tables.table import Role, Table
from guiapp.experiment.saved import SUFFIX, write_archive
from guiapp.experiment.writing import replacing
from guiapp.export.job import Job
from guiapp.export.script_bodies import body, call

# Each is imported if its name is in the method's code.
_IMPORTS = {
    "np.": "import numpy as np",
    "AdaBoostClassifier": "from sklearn.ensemble import AdaBoostClassifier",
    "RandomForestClassifier": "from sklearn.ensemble import RandomForestClassifier",
    "SimpleImputer": "from sklearn.impute import SimpleImputer",
    "train_test_split": "from sklearn.model_selection import train_test_split",
    "make_pipeline": "from sklearn.pipeline import make_pipeline",
    "StandardScaler": "from sklearn.preprocessing import StandardScaler",
    "DecisionTreeClassifier": "from sklearn.tree import DecisionTreeClassifier",
    "": "\nimport guiapp",
    "fold_rows": "from guiapp.data.split import fold_rows",
    "split_rows": "from guiapp.data.split import split_rows",
    "Recoder": "from guiapp.models.recoding import Recoder",
}


def data_file(job: Job, script: Path) -> Path | None:
    """Where data that no table file holds is saved for the script."""
    source = job.experiment.source
    if not isinstance(source.origin, Table) or (source.origin.path and not source.only):
        return None
    return script.with_name(f"{script.stem}-data{SUFFIX}")


def write_script(job: Job, path: Path) -> str | None:
    text, beside = script_text(job, path), data_file(job, path)
    with ExitStack() as files:
        files.enter_context(replacing(path)).write_text(text, encoding="utf-8")
        if beside:
            write_archive(job.experiment, files.enter_context(replacing(beside)))
        job.report(1)
    return f"Wrote {path}, and its data to {beside.name}." if beside else None


def script_text(job: Job, path: Path) -> str:
    code = body(job.trace, job)
    lines = [f'"""{job.experiment.settings.title}: the numbers that guiapp showed."""', ""]
    if beside := data_file(job, path):
        lines += "from pathlib import Path", ""
    lines += [line for name, line in _IMPORTS.items() if name in code]
    lines += (
        "",
        f"data = {_loading(job, beside)}",
        "X, y = data.X, data.y  # y indexes data.classes",
    )
    return "\n".join([*lines, code])


def _loading(job: Job, beside: Path | None) -> str:
    if beside:
        return f"guiapp.load(Path(__file__).with_name({beside.name!r}))"
    source, preparation, _ = job.experiment.recipe
    origin = source.origin
    if isinstance(origin, Table) and origin.path:
        named = list(zip(origin.frame.columns, source.roles, strict=True))
        data, options = str(origin.path.resolve()), asdict(origin.options)
        options["target"] = next(name for name, role in named if role == Role.CLASS)
        options["features"] = [name for name, role in named if role == Role.FEATURE]
        options["fill"] = preparation.fill or None
    else:
        data, options = origin.name, {"samples": preparation.samples, "noise": preparation.noise}
        options["features"] = list(source.only) or None
    return call("guiapp.load", repr(data), **{k: v for k, v in options.items() if v is not None})
