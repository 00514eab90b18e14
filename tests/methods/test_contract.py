"""What every registered method must do. A new one is held to this without a line here."""

import json
import re
import runpy

import numpy as np
import pandas as pd
import pytest

import guiapp
from guiapp.cli import main
from guiapp.export.files import export
from guiapp.export.formats import FORMATS
from guiapp.export.options import ExportOptions
from guiapp.methods import METHODS
from tests.helpers import fit_predict

CODES = np.repeat([0, 1, 2], [60, 24, 12])
_X = np.random.default_rng(0).standard_t(3, (96, 3)) + 1.5 * CODES[:, None]
_X[::8, 0] = np.nan
UNEVEN = pd.DataFrame(_X, columns=["a, b", "$c$", "d"]).assign(kind=np.array([*"xyz"])[CODES])
DATA = {"moons": ("moons", {"samples": 80}), "uneven": (UNEVEN, {"target": "kind"})}
QUICK = {"rounds": 3, "folds": 2}


@pytest.fixture(scope="module", params=[(c, d) for c in METHODS for d in DATA], ids="-".join)
def result(request):
    command, (data, options) = request.param[0], DATA[request.param[1]]
    quick = {name: v for name, v in QUICK.items() if name in METHODS[command].settings.specs()}
    return guiapp.run(command, data, **options, **quick)


def test_every_step_has_words_and_a_confusion_matrix(result):
    trace, classes = result.trace, result.trace.split.class_count
    wording = result.experiment.record.wording(trace)
    history = trace.history(0, lambda _: None)
    assert 0 <= trace.opening_step <= trace.last_step >= trace.result_step
    for step in range(trace.last_step + 1):
        caption, summary = wording.caption(step), wording.summary(step, ())
        assert caption.endswith(".")
        assert caption in summary
        story = wording.story(history, 0, step) if history else ""
        assert not re.search(r"\b(nan|inf|None)\b|np\.", f"{summary} {story}")
        assert trace.confusion(step).shape == (classes, classes)
        assert trace.hits(step).total.tolist() == trace.hits(0).total.tolist()


def test_the_json_names_its_score(result):
    data = json.loads(json.dumps(result.to_json(), allow_nan=False))["data"]
    expected = ("accuracy", 0.5) if data["name"] == "moons" else ("balanced", 60 / 96)
    assert (data["score"], data["majority_share"]) == expected


def test_a_saved_one_runs_the_same(result, tmp_path):
    result.save(path := tmp_path / "saved.guiapp", step=result.trace.last_step // 2)
    again = guiapp.run(result.experiment.method, path)
    assert (again.to_json(), again.step) == (result.to_json(), result.trace.last_step // 2)


def test_every_export_that_applies_is_written(result, tmp_path):
    job = result.job(options=ExportOptions(width=640, height=400, last_step=1))
    lacking = {
        "cleaned": result.trace.outliers is None,
        "suspects": not result.trace.suspects(result.step).measure,
        "predictions": True,
    }
    # Pictures are slow, so the other data has just one.
    is_brief = result.trace.split.dataset.name != "moons"
    for name, format in FORMATS.items():
        if (
            format.is_lecture
            or lacking.get(name)
            or (is_brief and format.options and name != "png")
        ):
            continue
        (folder := tmp_path / name).mkdir()
        export(job, name, folder / f"out{format.suffix}")
        assert min(each.stat().st_size for each in folder.iterdir()) > 10


def test_the_script_prints_scores_that_the_result_has(result, tmp_path, capsys):
    result.save(path := tmp_path / "script.py")
    runpy.run_path(str(path))
    printed = capsys.readouterr().out
    assert printed
    known = [float(each) for each in re.findall(r"\d+\.\d+(?:e-\d+)?", str(result.to_json()))]
    for number in re.findall(r"\d\.\d{6}", printed):
        assert np.isclose(known, float(number), rtol=0, atol=1e-6).any(), printed


def test_a_model_predicts_as_its_rows_and_its_estimator_do(result):
    method, trace, split = result.experiment.record, result.trace, result.trace.split
    if not method.is_model:
        pytest.skip("it is no single model")
    codes, probabilities = trace.predict(split.X_with_gaps, result.step)
    assert list(trace.row_results(result.step)["prediction"]) == list(trace.labels(codes))
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    np.testing.assert_allclose(probabilities.max(axis=1), probabilities[range(len(codes)), codes])
    predicted = fit_predict(method, result.experiment.recipe.settings, split)[split.test]
    assert predicted.tolist() == codes[split.test].tolist()
    counts = pd.crosstab(split.y[split.test], predicted)
    counts = counts.reindex(columns=range(split.class_count), fill_value=0)
    assert trace.confusion(result.step).tolist() == counts.to_numpy().tolist()


@pytest.mark.parametrize("command", METHODS)
def test_it_has_help(command, capsys):
    assert METHODS[command].help_page().startswith("<h2>")
    with pytest.raises(SystemExit):
        main([command, "--help"])
    printed = capsys.readouterr().out
    for name in METHODS[command].settings.specs() | METHODS[command].view.specs():
        flag = "panel" if name == "enlarged" else name.replace("_", "-")
        assert f"--{flag}" in printed
