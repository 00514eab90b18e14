import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split
from sklearn.neighbors import NearestCentroid
from sklearn.tree import DecisionTreeClassifier

import guiapp
from guiapp import OptimizedNearestCentroid, TracedAdaBoost, TracedBagging, load
from guiapp.data.split import split_rows
from guiapp.experiment.running import run
from guiapp.experiment.saved import read_saved
from guiapp.methods.compare import CompareView
from guiapp.methods.compare.verdict import corrected_t_test
from guiapp.models.tree_pruning import PruningPath
from tests.helpers import caption, experiment, table_source, traced


@pytest.fixture(scope="module")
def hastie():
    return traced("compare", "hastie")


def test_hastie_reference_values(hastie):
    boost = [each.test[-1] for each in hastie.ensembles["boost"].fits]
    assert boost == [0.830, 0.830, 0.835, 0.885, 0.850]
    assert hastie.ensembles["forest"].mean[-1] == pytest.approx(0.76, abs=0.025)
    assert hastie.ensembles["bag"].mean[-1] == pytest.approx(0.64, abs=0.03)


@pytest.mark.parametrize(
    ("key", "size", "model"),
    [
        ("forest", 7, RandomForestClassifier(7, max_depth=6, random_state=42)),
        ("stump", 1, DecisionTreeClassifier(max_depth=1)),
        ("full", 1, DecisionTreeClassifier(random_state=42)),
        ("pruned", 1, DecisionTreeClassifier(ccp_alpha=0.012, random_state=42)),
        ("centroid", 1, NearestCentroid()),
    ],
)
def test_every_contender_has_the_same_folds(hastie, key, size, model):
    data = load("hastie")
    folds = StratifiedKFold(5, shuffle=True, random_state=42)
    scores = [each.test[size - 1] for each in (hastie.ensembles | hastie.single_models)[key].fits]
    assert scores == cross_val_score(model, data.X, data.y, cv=folds).tolist()


def test_hastie_over_forty_splits():
    data, scores = load("hastie"), []
    for seed in range(40):
        train, test = ((data.X[rows], data.y[rows]) for rows in split_rows(data.y, 0.25, seed))
        path, alphas = PruningPath(*train, seed), np.array([0, 0.012])
        stump, boosted = (TracedAdaBoost(size).fit(*train).score(*test) for size in (1, 100))
        scores.append(
            [
                stump,
                *path.right_counts(*test, alphas).sum(axis=1) / len(test[1]),
                boosted,
                *path.leaf_counts(alphas),
            ]
        )
    means = np.mean(scores, axis=0)
    assert means[:4] == pytest.approx([0.523, 0.680, 0.667, 0.779], abs=0.015)
    assert means[4:] == pytest.approx([111, 11], abs=2)


def test_one_holdout_split_repeats_only_the_random_methods():
    trace = traced("compare", "hastie", mode="holdout", holdouts=1, pruned_members=True, rounds=100)
    repeats = {key: len(each.fits) for key, each in trace.ensembles.items()}
    assert repeats == {"boost": 1, "bag": 5, "forest": 5, "bag_pruned": 5}
    assert trace.ensembles["bag"].mean[-1] == pytest.approx(0.62, abs=0.05)
    assert trace.ensembles["bag_pruned"].mean[-1] == pytest.approx(0.80, abs=0.04)
    split = trace.split
    train, test = ((split.X[rows], split.y[rows]) for rows in (split.train, split.test))
    third = trace.ensembles["bag"].fits[2]
    soft = TracedBagging(9, max_depth=1, random_state=44).fit(*train)
    assert (third.train[8], third.test[8]) == (soft.score(*train), soft.score(*test))
    assert third.voting.majority[4] == soft.set_params(voting="hard").score(*test)


def test_a_partial_comparison_holds_whole_folds_only():
    seen = []
    run(experiment("compare", "iris", rounds=5), seen.append)
    partial = {each.trace for each in seen if each.trace}
    assert sorted(each.done for each in partial) == [1, 2, 3, 4, 5]
    for trace in partial:
        contenders = (trace.ensembles | trace.single_models).values()
        assert {len(each.fits) for each in contenders} == {trace.done}


def test_boosting_at_chance_leaves_the_others_standing():
    corners = table_source(a=[0, 0, 1, 1], b=[0, 1, 0, 1], y=list("pqqp"))
    trace = traced("compare", corners, rounds=3, mode="holdout", test_size=0.0)
    assert trace.results()["holdout"]["boost"]["mean"] == [None] * 3
    assert "Boosting has no result" in caption(trace, 3)


def test_the_holdout_mode_averages_over_splits():
    trace, data = traced("compare", "hastie", mode="holdout", rounds=60), load("hastie")
    expected = []
    for seed in range(42, 47):
        X, X_test, y, y_test = train_test_split(
            data.X, data.y, test_size=0.25, random_state=seed, stratify=data.y
        )
        expected.append(DecisionTreeClassifier(random_state=seed).fit(X, y).score(X_test, y_test))
    assert trace.single_models["full"].scores(1).tolist() == expected
    assert trace.ensembles["forest"].mean[-1] > np.mean(expected)


def test_a_version_1_file_keeps_its_one_split():
    opened = read_saved(Path(__file__).parents[1] / "experiment" / "version-1.guiapp").experiment
    assert opened.methods["compare"].holdouts == 1


def test_the_verdict_is_the_corrected_t_test_at_the_last_size(hastie):
    boost, forest = (
        [fit.test[-1] for fit in hastie.shown[key].fits] for key in ("boost", "forest")
    )
    t = stats.ttest_rel(boost, forest).statistic / np.sqrt(1 + 5 / 4)
    verdict = hastie.to_json()["verdict"]
    assert (verdict["best"], verdict["next"]) == ("boost", "forest")
    assert verdict["difference"] == pytest.approx(np.mean(boost) - np.mean(forest))
    assert verdict["p_value"] == pytest.approx(2 * stats.t.sf(t, 4))
    assert verdict["distinguishable"] == (verdict["interval"][0] > 0)
    assert "Verdict: boosting is best at 0.846" in caption(hastie, 250)
    assert "Verdict" not in caption(hastie, 249)


def test_folds_that_agree_on_one_row_prove_nothing():
    assert corrected_t_test(np.full(3, 0.1), 20, 10).p_value > 0.05
    assert corrected_t_test(np.zeros(3), 20, 10).p_value == 1


def test_hidden_contenders_leave_the_words_and_the_results(hastie):
    fewer = hastie.as_viewed(CompareView(hide="boost, forest,stump"))
    found = fewer.to_json()
    assert (list(found["cv"]), found["verdict"]["best"]) == (["bag"], "full")
    assert "stump" not in found["baselines"]
    assert not any(name in caption(fewer, 9) for name in ("boosting", "forest", "stump"))
    nobody = hastie.as_viewed(CompareView(hide=",".join(hastie.everyone)))
    assert nobody.to_json()["recall"] in ([1, 0], [0, 1])


@pytest.mark.parametrize("mode", ["folds", "holdout"])
def test_added_contenders_are_scored_alike_and_are_in_the_script(mode, tmp_path, capsys):
    add = "boost depth=2 learning-rate=0.5,prune sigma=1.5 whiten=off,tree"
    options = {"rounds": 4, "folds": 3, "holdouts": 2, "standardize": True}
    result = guiapp.run("compare", "wine", add=add, hide="forest", mode=mode, **options)
    result.save(path := tmp_path / "script.py")
    runpy.run_path(str(path))
    printed = capsys.readouterr().out
    assert "forest" not in printed
    assert len(result.trace.shown) == 10
    for key, each in result.trace.shown.items():
        assert f"{key} {each.mean[-1]:.6f} sd {each.std[-1]:.6f}" in printed


def test_an_added_model_has_its_own_settings():
    data, folds = load("moons"), StratifiedKFold(5, shuffle=True, random_state=42)
    trace = traced("compare", "moons", rounds=5, add="boost depth=3,prune sigma=1.5")
    for key, model in (
        ("boost depth=3", TracedAdaBoost(5, max_depth=3, random_state=42)),
        ("prune sigma=1.5", OptimizedNearestCentroid(sigma=1.5)),
    ):
        expected = cross_val_score(model, data.X, data.y, cv=folds)
        assert trace.shown[key].scores(5).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"add": "svm"}, "no model 'svm'"),
        ({"add": "boost sigma=2"}, "takes depth, learning_rate"),
        ({"add": "boost depth=0"}, "Depth must be"),
        ({"hide": "boosting"}, "no contender 'boosting'"),
    ],
)
def test_a_slip_in_a_contender_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        guiapp.run("compare", "iris", **options)


def test_a_twin_shares_first_place_and_is_no_rival():
    trace = traced("compare", "iris", rounds=2, hide="boost,bag,forest")
    assert trace.verdict[:3] == ("centroid", "full", ("pruned_centroid",))
    assert "the centroid and the pruned centroid are best at 0.967, 0.013 ±" in caption(trace, 2)
