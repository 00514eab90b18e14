import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.tree import DecisionTreeClassifier

from guiapp import TracedAdaBoost, TracedBagging, load
from guiapp.data.split import split_rows
from guiapp.experiment.running import run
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
    scores = [each.test[size - 1] for each in (hastie.ensembles | hastie.baselines)[key].fits]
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


def test_the_holdout_mode_repeats_only_the_random_methods():
    trace = traced("compare", "hastie", mode="holdout", pruned_members=True, rounds=100)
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
        contenders = (trace.ensembles | trace.baselines).values()
        assert {len(each.fits) for each in contenders} == {trace.done}


def test_boosting_at_chance_leaves_the_others_standing():
    corners = table_source(a=[0, 0, 1, 1], b=[0, 1, 0, 1], y=list("pqqp"))
    trace = traced("compare", corners, rounds=3, mode="holdout", test_size=0.0)
    assert trace.results()["holdout"]["boost"]["mean"] == [None] * 3
    assert "Boosting has no result" in caption(trace, 3)
