import re

import numpy as np
import pytest

from guiapp.words import measurement, number
from tests.helpers import caption, table_source, traced, wording


def one_class(values):
    return table_source(x=[*values, 50.0, 51.0], y=["a"] * len(values) + ["b", "b"])


def test_pruning_captions_hold_the_real_numbers():
    trace = traced("prune")
    assert caption(trace, 2).startswith("Pass 2 removed 4 rows of class 0 beyond radius 2.43.")
    assert "0.924 (194/210) pruned and 0.914 (192/210) plain; one split cannot" in caption(trace, 3)


@pytest.mark.parametrize(
    ("data", "settings", "words"),
    [
        ("iris", {"whiten": False}, "Try a lower sigma (the first row goes at 2.2), or the box"),
        ("digits", {"rule": "box"}, "trims the class"),
        ("iris", {"optimize": False}, "Pruning is off"),
        (one_class([0, 2]), {"sigma": 0.9}, "would empty class a and class b"),
        (one_class([0] * 9 + [1000]), {}, "sigma² + 1 = 10 rows, and class a has 10"),
        (one_class([0] * 8 + [1, 1000]), {"rule": "ellipse"}, "the quantile + 1 = 10 rows"),
    ],
)
def test_the_caption_explains_an_odd_pruning(data, settings, words):
    trace = traced("prune", data, test_size=0.0, score="accuracy", **settings)
    assert words in caption(trace, trace.last_step)
    assert "Training accuracy" in caption(trace, trace.last_step)


@pytest.mark.parametrize(
    ("data", "settings"),
    [("iris", {}), ("wine", {"metric": "manhattan"}), ("iris", {"rule": "box"})],
)
def test_the_suggested_sigma_is_the_highest_that_removes_a_row(data, settings):
    text = caption(traced("prune", data, sigma=4.5, **settings), 0)
    sigma = float(re.search(r"the first row goes at (\d\.\d)", text)[1])
    passes = [traced("prune", data, sigma=sigma + more, **settings).last_step for more in (0, 0.1)]
    assert passes[0] > passes[1] == 0


def test_a_pass_counts_each_class():
    trace = traced("prune", "heavy-tails")
    a, b, c = np.bincount(trace.split.y[trace.split.train][trace.removed_in == 1])
    assert f"{a} rows of class 0, {b} of class 1 and {c} of class 2, beyond" in caption(trace, 1)


def test_boosting_does_the_arithmetic():
    trace = traced("boost", "noisy-blobs", rounds=2)
    assert "ln((1 − 0.106) / 0.106) = 2.13" in caption(trace, 1)
    assert "exp(alpha) = 8.42" in caption(trace, 1)
    index = trace.suspects(2).indices[0]
    story = trace.history(index, lambda _: None)
    assert "wrong, so its weight becomes 0.00204 × 8.42 ÷ 1.79 = 0.00962" in wording(trace).story(
        story, index, 1
    )


def test_a_threshold_is_in_the_users_units():
    times = table_source(time=[1.7e9 + second for second in range(4)], y=list("aabb"))
    text = caption(traced("boost", times, test_size=0.0, standardize=True), 1)
    assert "time ≤ 1,700,000,001.5" in text
    assert "decides alone" in text


def test_standardizing_is_suggested_only_where_it_matters():
    assert "proline" in wording(traced("prune", "wine", whiten=False)).advice().text
    for trace in (
        traced("prune", "wine", standardize=True),
        traced("prune", "wine"),
        traced("prune", "digits"),
        traced("tree", "wine"),
    ):
        assert wording(trace).advice() is None


def test_numbers_read_well():
    assert [number(each) for each in (2.4333, -0.00962, 123456.7, 3e-9)] == [
        "2.43",
        "−0.00962",
        "123,457",
        "3e−09",
    ]
    assert measurement(2.449999988, 1.7) == "2.45"


def test_a_split_on_a_category_names_its_value():
    trace = traced("boost", table_source(sex=list("fmm" * 8), y=list("abb" * 8)))
    feature = trace.split.dataset.features[trace.tree(1).feature[0]]
    assert caption(trace, 1).startswith(f"Round 1 splits at sex ≠ {feature[-1]}.")
