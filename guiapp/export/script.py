"""A short Python script that prints the numbers on screen. Users' text goes in through repr."""

from dataclasses import asdict, replace
from pathlib import Path

from guiapp.data.dataset import GAP
from guiapp.data.decisions import Decided
from guiapp.data.tables.table import Role, Table
from guiapp.experiment.saved import SUFFIX, write_archive
from guiapp.experiment.state import Experiment
from guiapp.experiment.writing import replacing_together
from guiapp.export.job import Job
from guiapp.methods.script import call, score_code

# Of these and the method's own, each is written if its name is in the method's code.
_IMPORTS = (
    "from sklearn.impute import SimpleImputer",
    "from sklearn.metrics import recall_score",
    "from sklearn.model_selection import train_test_split",
    "from sklearn.pipeline import make_pipeline",
    "from sklearn.preprocessing import StandardScaler",
    "from guiapp.data.split import fold_dataset",
    "from guiapp.data.split import fold_rows",
    "from guiapp.data.split import hold_out",
    "from guiapp.data.split import split_rows",
    "from guiapp.models.recoding import Recoder",
)


def data_file(job: Job, script: Path) -> Path | None:
    """Where data that no table file holds is saved for the script."""
    source = job.experiment.source
    if not isinstance(source.origin, Table) or (source.origin.path and not source.only):
        return None
    return script.with_name(f"{script.stem}-data{SUFFIX}")


def write_script(job: Job, path: Path) -> str | None:
    text, beside = script_text(job, path), data_file(job, path)
    with replacing_together() as scratch_for:
        scratch_for(path).write_text(text, encoding="utf-8")
        if beside:
            write_archive(_as_run(job.experiment), scratch_for(beside))
        job.report(1)
    return f"Wrote {path}, and its data to {beside.name}." if beside else None


def _as_run(experiment: Experiment) -> Experiment:
    """A method that takes decisions runs on the rows without them."""
    recipe = experiment.recipe
    return replace(experiment, picked=recipe.source, preparation=recipe.preparation)


def script_text(job: Job, path: Path) -> str:
    method = job.experiment.record
    script = method.part("script")
    code = script.body(job.trace, job.experiment.recipe, job.step)
    if "score(model" in code:
        code = f"\n\n{score_code(job.trace)}\n\n\n{code}"
    lines = [f'"""{method.title}: the numbers that guiapp showed."""', ""]
    if beside := data_file(job, path):
        lines += "from pathlib import Path", ""
    lines += _imports(code, script.IMPORTS)
    lines += "", f"data = {_loading(job, beside)}"
    if isinstance(job.experiment.source.origin, Table):
        lines += (
            f'if data.fingerprint != "{job.trace.split.dataset.fingerprint}":',
            '    raise SystemExit("The table has changed since this script was exported.")',
        )
    lines.append("X, y = data.X, data.y  # y indexes data.classes")
    return "\n".join([*lines, code])


def _imports(code: str, own: tuple[str, ...]) -> list[str]:
    needed = sorted(line for line in (*_IMPORTS, *own) if line.split()[-1] in code)
    ours = [line for line in needed if line.startswith("from guiapp")]
    theirs = [line for line in needed if line not in ours]
    if "np." in code:
        theirs.insert(0, "import numpy as np")
    return [*theirs, "", "import guiapp", *ours]


def _loading(job: Job, beside: Path | None) -> str:
    if beside:
        return f"guiapp.load(Path(__file__).with_name({beside.name!r}))"
    source, preparation = job.experiment.recipe.source, job.experiment.recipe.preparation
    origin = source.origin
    if isinstance(origin, Table) and origin.path:
        named = list(zip(origin.frame.columns, source.roles, strict=True))
        data, options = str(origin.path.resolve()), asdict(origin.options)
        options["target"] = next(name for name, role in named if role == Role.CLASS)
        options["features"] = [name for name, role in named if role == Role.FEATURE]
        dataset = job.trace.split.dataset
        options["fill"] = dataset.filled or None
        options["gap_category"] = any(each.value == GAP for each in dataset.origins) or None
    else:
        data, options = origin.name, {"samples": preparation.samples, "noise": preparation.noise}
        options["features"] = list(source.only) or None
    options["decisions"] = list(map(tuple, Decided(source.decisions).changes)) or None
    return call("guiapp.load", repr(data), **{k: v for k, v in options.items() if v is not None})
