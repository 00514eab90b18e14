from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from sklearn.datasets import load_wine, make_hastie_10_2
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from guiapp.models.tree_pruning import PruningPath, within_one_standard_error
from tests.strategies import tables


def check_whole_path(X, y, new, answers, weights=None):
    path = PruningPath(X, y, 7, weights)
    theirs = (
        DecisionTreeClassifier(random_state=7)
        .cost_complexity_pruning_path(X, y, weights)
        .ccp_alphas
    )
    np.testing.assert_array_equal(path.alphas, np.unique(theirs.clip(0)))
    alphas = np.unique(np.append(path.alphas, path.alphas[1::3] * 0.999))
    full_leaves = path.tree.leaves_of(path.recoder.transform(new))
    figures = zip(
        alphas,
        path.leaf_counts(alphas),
        path.right_counts(new, answers, alphas).sum(axis=1) / len(new),
        strict=True,
    )
    for alpha, leaves, accuracy in figures:
        expected = DecisionTreeClassifier(ccp_alpha=alpha, random_state=7).fit(X, y, weights)
        assert leaves == len(path.leaves(alpha)) == expected.get_n_leaves()
        assert accuracy == expected.score(new, answers)
        shares = path.tree.shares[path.prune_leaves(full_leaves, alpha)]
        np.testing.assert_array_equal(shares, expected.predict_proba(new))


def test_pruned_trees_equal_scikit_learns_along_the_whole_hastie_path():
    X, y = make_hastie_10_2(1000, random_state=1)
    y = (y > 0).astype(int)
    check_whole_path(X[:750], y[:750], X[750:], y[750:])


@settings(max_examples=25)
@given(tables(most_rows=80))
def test_and_on_any_table(table):
    X, y = table
    check_whole_path(X, y, X[::-1] * 0.9, y)


@settings(max_examples=15)
@given(tables(most_rows=60))
def test_and_with_balanced_weights(table):
    X, y = table
    check_whole_path(X, y, X[::-1] * 0.9, y, compute_sample_weight("balanced", y))


def test_counts_by_class_and_explanations_at_every_alpha():
    X, y = load_wine(return_X_y=True)
    path = PruningPath(X, y, 7)
    for alpha, right in zip(path.alphas, path.right_counts(X, y, path.alphas), strict=True):
        theirs = DecisionTreeClassifier(ccp_alpha=alpha, random_state=7).fit(X, y)
        assert right.tolist() == np.bincount(y[theirs.predict(X) == y], minlength=3).tolist()
        nodes, shares = theirs.decision_path(X[[70]]).indices, theirs.tree_.value[:, 0]
        expected = np.zeros((13, 3))
        for parent, child in pairwise(nodes):
            expected[theirs.tree_.feature[parent]] += shares[child] - shares[parent]
        explanation = path.explain(X[70], alpha)
        np.testing.assert_allclose(explanation.contributions, expected)
        np.testing.assert_allclose(explanation.scores, theirs.predict_proba(X)[70], atol=1e-12)


def test_an_alpha_that_rounds_below_zero_is_clipped():
    X = np.repeat([0.0, 1], [3, 18]).reshape(-1, 1)
    y = np.repeat([0, 1, 0, 1], [1, 2, 6, 12])
    assert PruningPath(X, y, 0).alphas.tolist() == [0]


def test_the_largest_alpha_within_one_standard_error_is_chosen():
    means = np.array([0.7, 0.8, 0.76, 0.74, 0.5])
    assert within_one_standard_error(means + np.array([[0.1], [-0.1], [0.1], [-0.1]])) == 2
