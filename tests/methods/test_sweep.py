"""Sweeps, against scikit-learn's validation curve and the definitions of bias and variance."""

import json
import re
import runpy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import guiapp
from guiapp.cli import main
from guiapp.errors import InputError
from guiapp.experiment.running import run
from guiapp.methods.sweep import fitting, models
from guiapp.methods.sweep.maps import in_plane
from guiapp.methods.sweep.refits import half_of
from guiapp.methods.sweep.values import suited_values, sweepable
from tests.helpers import experiment, fit_predict
from tests.methods.test_contract import UNEVEN

SEED = {"random_state": 42}
BAG = RandomForestClassifier(4, max_features=None, **SEED)
DEEP_BAG = {"rounds": 4, "depth": "full"}
EVERY_SETTING = [(name, each) for name, model in models().items() for each in sweepable(model)]


@pytest.mark.parametrize(
    ("command", "data", "options", "theirs", "parameter"),
    [
        (
            "tree",
            "moons",
            {"sweep": "alpha=0.02,0,0.007"},
            DecisionTreeClassifier(**SEED),
            "ccp_alpha",
        ),
        (
            "boost",
            "moons",
            {"sweep": "rounds=9,1,4", "depth": 2},
            AdaBoostClassifier(DecisionTreeClassifier(max_depth=2), **SEED),
            "n_estimators",
        ),
        (
            "gradient",
            "moons",
            {"sweep": "rounds=1,6", "subsample": 0.5},
            GradientBoostingClassifier(subsample=0.5, **SEED),
            "n_estimators",
        ),
        ("bag", "wine", {"sweep": "depth=2,8,3,12,full", "rounds": 4}, BAG, "max_depth"),
        ("bag", "moons", {"sweep": "ccp-alpha=0.03,0,0.01", **DEEP_BAG}, BAG, "ccp_alpha"),
        ("forest", "wine", {"sweep": "max_features=1,sqrt,9", **DEEP_BAG}, BAG, "max_features"),
        (
            "prune",
            "heavy-tails",
            {"sweep": "sigma=1,3", "standardize": True},
            make_pipeline(StandardScaler(), guiapp.OptimizedNearestCentroid()),
            "optimizednearestcentroid__sigma",
        ),
    ],
)
@pytest.mark.parametrize("score", ["accuracy", "balanced"])
def test_the_curve_is_scikit_learns(command, data, options, theirs, parameter, score):
    result = guiapp.run(command, data, score=score, **options)
    split, ours = result.trace.split, result.to_json()["sweep"]
    training, held = validation_curve(
        theirs,
        split.X[split.train],
        split.y[split.train],
        param_name=parameter,
        param_range=[None if value == "full" else value for value in ours["values"]],
        cv=StratifiedKFold(5, shuffle=True, **SEED),
        scoring="balanced_accuracy" if score == "balanced" else score,
    )
    expected = held.mean(axis=1), held.std(axis=1), training.mean(axis=1)
    np.testing.assert_allclose(
        [ours["mean"], ours["std"], ours["train_mean"]], expected, atol=1e-12
    )
    assert ours["best"] == ours["values"][expected[0].round(12).argmax()]


@pytest.mark.parametrize(("command", "name"), EVERY_SETTING)
def test_every_offered_value_predicts_as_the_model_does_in_its_own_tab(command, name):
    own = experiment(
        command, "iris", **({"rounds": 3} if "rounds" in sweepable(models()[command]) else {})
    )
    method, settings, split = own.record, own.recipe.settings, run(own).split
    values = suited_values(name, settings.specs()[name], split.train_count, 4)[:7]
    assert len(values) >= 4
    shared = fitting.Candidates(method, settings, name, values)
    predictions = shared.predict(split, slice(None), None, lambda: None)
    for value, predicted in zip(values, predictions, strict=True):
        alone = fit_predict(method, replace(settings, **{name: value}), split)
        assert predicted.tolist() == alone.tolist()


@pytest.mark.parametrize(
    ("sweep", "fits"), [("rounds=1,2,3", 1), ("alpha=0,0.01,0.1", 1), ("depth=2,30,40,full", 2)]
)
def test_one_fit_serves_as_many_values_as_it_can(sweep, fits, monkeypatch):
    made, fitted = [], fitting._fitted
    monkeypatch.setattr(fitting, "_fitted", lambda *given: made.append(1) or fitted(*given))
    guiapp.run("bag", "iris", sweep=sweep, rounds=2)
    assert len(made) == fits * (1 + 5 + 20)


def test_the_known_biases_and_variances_on_moons():
    def parts(command, **options):
        found = guiapp.run(command, "moons", **options).to_json()["sweep"]
        return np.column_stack([found["bias"], found["variance"], found["error"]])

    stump, boosted = parts("boost", sweep="rounds=1,50")
    bagged_stumps, bagged_trees = parts("bag", sweep="depth=1,full", rounds=50)
    (tree,) = parts("tree", sweep="alpha=0")
    known = [
        [0.210, 0.015, 0.225],
        [0.209, 0.014, 0.223],
        [0.096, 0.050, 0.146],
        [0.103, 0.023, 0.127],
        [0.096, 0.024, 0.121],
    ]
    # Other halves move each by about 0.005.
    np.testing.assert_allclose(
        [stump, bagged_stumps, tree, bagged_trees, boosted], known, atol=0.012
    )
    assert bagged_trees[1] < 0.6 * tree[1]
    assert boosted[0] < 0.6 * stump[0]


def test_the_error_is_that_of_the_refits():
    trace = guiapp.run("tree", "wine", sweep="alpha=0.02").trace
    split, errors = trace.split, []
    for number in range(20):
        half = half_of(split, number)
        assert set(half.order[half.train]) < set(split.order[split.train])
        assert half.train_count == split.train_count // 2
        tree = DecisionTreeClassifier(ccp_alpha=0.02, random_state=half.seed)
        tree.fit(half.X[half.train], half.y[half.train])
        errors.append(1 - tree.score(split.X[split.test], split.y[split.test]))
    assert trace.curves["error"] == pytest.approx([np.mean(errors)])


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("prune", {"sweep": "sigma=1,2"}),
        ("prune", {"sweep": "sigma=1,2", "standardize": True}),
        ("forest", {"sweep": "depth=1,full", "rounds": 2, "balance": True}),
        ("tree", {"sweep": "alpha=0,0.05", "test_size": 0.0, "folds": 3}),
    ],
)
def test_the_script_works_every_number_out_from_its_definition(command, options, tmp_path, capsys):
    result = guiapp.run(command, UNEVEN, target="kind", **options)
    result.save(path := tmp_path / "sweep.py")
    runpy.run_path(str(path))
    printed = [float(each) for each in re.findall(r"\d\.\d{6}", capsys.readouterr().out)]
    curves = pd.DataFrame(result.trace.curves)
    expected = np.append(curves[["mean", "std", "train_mean"]], curves[["bias", "variance"]])
    np.testing.assert_allclose(printed, expected, atol=1e-6)
    assert len(result.trace.folds) == options.get("folds", 5)


@pytest.mark.parametrize("axes", [{}, {"x_axis": "x2", "y_axis": "x1"}])
def test_a_small_map_has_the_models_answer_under_each_row(axes):
    result = guiapp.run("prune", "moons", sweep="sigma=1,3", **axes)
    trace, plane = result.trace, result.job().plane
    grid, classes = in_plane(trace, plane, trace.whole.cells[1])
    across, up = (np.searchsorted(e, xy) - 1 for e, xy in zip(grid, plane.xy, strict=True))
    assert np.mean(classes[up, across] == trace.whole.rows[1]) > 0.99


def test_folds_and_then_refits_stream_in():
    seen = []
    last = run(experiment("sweep", folds=2), lambda progress: seen.append(progress.trace))
    traces = list(dict.fromkeys(filter(None, seen)))
    counts = sorted((len(each.folds), len(each.refits)) for each in traces)
    assert counts == [(1, 0), *((2, refits) for refits in range(21))]
    first = experiment("sweep").record.wording(traces[0]).caption(0)
    assert "1 of 2 folds" in first
    assert "bias" not in first
    assert last in traces


def test_captions_say_which_way_a_value_errs():
    result = guiapp.run("tree", "noisy-blobs", sweep="alpha=0,0.01,0.02,0.5")
    captions = [result.experiment.record.wording(result.trace).caption(step) for step in range(4)]
    assert "overfits" in captions[0]
    assert "No other value scores higher" in captions[result.step]
    assert "underfits" in captions[3]


def test_boosting_that_cannot_start_scores_as_guessing_does():
    table = pd.DataFrame({"a": [0, 0, 1, 1] * 20, "b": [0, 1, 0, 1] * 20, "y": [0, 1, 1, 0] * 20})
    found = guiapp.run("boost", table, target="y", sweep="depth=1,2", rounds=1, test_size=0.0)
    assert found.to_json()["sweep"]["best"] == 2
    assert found.trace.hits(0).accuracy == 0.5


def test_the_flag_and_a_saved_file(capsys, tmp_path):
    flags = ["--rounds", "3", "--sweep", "learning-rate=0.5, 1,0.5", "--json"]
    assert main(["boost", "iris", *flags, "--out", str(path := tmp_path / "a.guiapp")]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["sweep"]["setting"], printed["sweep"]["values"]) == ("learning_rate", [0.5, 1])
    assert guiapp.run("sweep", path).to_json() == printed


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ("sigma=1,2", "can sweep rounds or depth"),
        ("depth=0,1", "Depth must be a whole number"),
        ("depth=1,auto", "no value of its own"),
        ("depth=", "1 to 24 values"),
        ("rounds=" + ",".join(map(str, range(1, 26))), "1 to 24 values"),
        ("max-features=1,5", "the data has 4"),
    ],
)
def test_a_bad_sweep_names_its_cause(sweep, message):
    with pytest.raises(InputError, match=message):
        guiapp.run("forest", "iris", sweep=sweep)


def test_a_sweep_refuses_to_predict_before_it_fits(monkeypatch):
    monkeypatch.setattr(fitting.Candidates, "predict", None)
    with pytest.raises(InputError, match="no single model"):
        guiapp.run("tree", UNEVEN, target="kind", sweep="alpha", predict=UNEVEN)


@pytest.mark.parametrize(
    ("sweep", "values"),
    [
        ("depth=full,10,2", [2, 10, "full"]),
        ("alpha=0.01,none", ["none", 0.01]),
        ("max_features=9,sqrt,1", [1, "sqrt", 9]),
    ],
)
def test_values_rise_along_the_curve_however_they_are_typed(sweep, values):
    result = guiapp.run("forest", "wine", sweep=sweep, rounds=1)
    assert result.to_json()["sweep"]["values"] == values
