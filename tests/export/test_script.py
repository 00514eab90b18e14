import runpy

import numpy as np
import pandas as pd
import pytest

from guiapp import run
from guiapp.data.examples import EXAMPLES
from guiapp.data.options import ColumnOptions, ReadOptions
from guiapp.data.source import Source
from guiapp.experiment.opening import open_data
from guiapp.export.files import export
from tests.helpers import job, table_source

RANDOM = np.random.default_rng(0)
CODES = np.arange(90) % 3
TIMES = table_source(t=1.7e9 + RANDOM.normal(3 * CODES, 2), y=np.append(CODES[:-1], 7))


@pytest.fixture
def awkward(tmp_path):
    """A file with gaps, and with names that would break careless quoting."""
    X = RANDOM.standard_t(3, (90, 2)) + CODES[:, None]
    X[::9, 0] = np.nan
    frame = pd.DataFrame(X, columns=['it\'s, "a"', "{b}\\"]).assign(**{"'); exit() #": CODES})
    frame.to_csv(path := tmp_path / "o'clock {x}.csv", index=False)
    return open_data(str(path), ReadOptions(), ColumnOptions(target="3")).source


def on_screen(chosen):
    trace, step, method = chosen.trace, chosen.step, chosen.experiment.method
    name = trace.split.score_name
    if method == "prune":
        plain, pruned = trace.scores[[0, -1]]
        passes = [f"pass {n} {name} {each:.6f}" for n, each in enumerate(trace.scores)][1:]
        return [f"plain {name} {plain:.6f}", f"pruned {name} {pruned:.6f}", *passes]
    if method == "compare":
        ensembles = [(key, each, step - 1) for key, each in trace.ensembles.items()]
        singles = [(key, each, 0) for key, each in trace.single_models.items()]
        return [
            f"{key} {each.mean[n]:.6f} sd {each.std[n]:.6f}" for key, each, n in ensembles + singles
        ]
    now = {key: values[step - (method != "tree")] for key, values in trace.curves.items()}
    lines = [
        f"training {name} {now['train_score']:.6f}",
        f"test {name} {now['test_score']:.6f}",
    ]
    if method == "boost":
        lines.append(f"last round: error {now['error']:.6f}, alpha {now['alpha']:.6f}")
    if method == "tree":
        lines += (
            f"{now['leaves']} leaves",
            f"cross-validation {now['cv_mean']:.6f} sd {now['cv_std']:.6f}",
        )
    return lines


@pytest.mark.parametrize(
    "data", ["noisy-blobs", "digits", "awkward", TIMES], ids=lambda each: f"{each!s:.9}"
)
@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("prune", {"sigma": 2.0, "standardize": True, "metric": "manhattan"}),
        ("boost", {"rounds": 12, "step": 9, "learning_rate": 0.5}),
        ("bag", {"rounds": 7, "voting": "hard"}),
        ("forest", {"rounds": 7, "seed": 3}),
        ("prune", {"sigma": 1.8, "whiten": True, "score": "balanced"}),
        ("boost", {"rounds": 5, "balance": True, "score": "balanced"}),
        ("forest", {"rounds": 5, "balance": True}),
        ("tree", {}),
        ("tree", {"balance": True, "score": "balanced", "folds": 2}),
        ("compare", {"rounds": 2, "folds": 2, "balance": True, "score": "balanced"}),
        ("compare", {"rounds": 4, "folds": 2, "standardize": True}),
        ("compare", {"rounds": 3, "folds": 2, "mode": "holdout", "pruned_members": True}),
    ],
)
def test_the_script_prints_the_numbers_on_screen(method, settings, data, awkward, tmp_path, capsys):
    chosen = job(method, awkward if data == "awkward" else data, fill=True, **settings)
    export(chosen, "script", path := tmp_path / "script.py")
    runpy.run_path(str(path))
    assert set(on_screen(chosen)) <= set(capsys.readouterr().out.splitlines())


def test_two_features_give_the_same_forest_on_either_axis(tmp_path, capsys):
    chosen = job("forest", Source(EXAMPLES["wine"], only=("proline", "ash")), rounds=3)
    export(chosen, "script", path := tmp_path / "script.py")
    runpy.run_path(str(path))
    assert capsys.readouterr().out.splitlines() == on_screen(chosen)


@pytest.mark.parametrize(
    ("method", "data", "name"),
    [
        ("boost", "hastie", "AdaBoostClassifier("),
        ("boost", TIMES, "TracedAdaBoost("),
        ("forest", "moons", "RandomForestClassifier("),
    ],
)
def test_it_uses_scikit_learn_where_that_agrees(method, data, name, tmp_path):
    export(job(method, data, rounds=5), "script", path := tmp_path / "script.py")
    assert name in path.read_text(encoding="utf-8")


def test_the_script_notices_a_changed_table(tmp_path):
    text = '"a,b",a,b,kind\n' + "".join(f"{n}.5,{n % 7},{n % 5},{'xy'[n % 2]}\n" for n in range(30))
    (table := tmp_path / "table.csv").write_text(text)
    run("prune", table, features=["a,b"]).save(path := tmp_path / "script.py")
    assert runpy.run_path(str(path))["data"].features == ("a,b",)
    table.write_text(text.replace("7.5", "7.6"))
    with pytest.raises(SystemExit, match="table has changed"):
        runpy.run_path(str(path))


@pytest.mark.parametrize(
    ("method", "settings"), [("prune", {}), ("tree", {}), ("compare", {"rounds": 2, "folds": 2})]
)
def test_the_script_follows_the_defaults_for_gaps_and_repeats(method, settings, tmp_path, capsys):
    frame = pd.DataFrame(RANDOM.normal(size=(90, 2)) + CODES[:, None], columns=["u", "v"])
    frame = frame.assign(sex=RANDOM.choice(["f", "m", ""], 90), target=CODES)
    frame.loc[::7, "u"] = np.nan
    pd.concat([frame, frame[:30]]).to_csv(table := tmp_path / "table.csv", index=False)
    chosen = job(method, open_data(table, ReadOptions(), ColumnOptions()).source, **settings)
    dataset = chosen.trace.split.dataset
    assert (dataset.filled, dataset.features[-1], dataset.groups.max()) == (True, "sex=(gap)", 89)
    export(chosen, "script", path := tmp_path / "script.py")
    runpy.run_path(str(path))
    assert set(on_screen(chosen)) <= set(capsys.readouterr().out.splitlines())
