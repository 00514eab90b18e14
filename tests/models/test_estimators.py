import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from guiapp import OptimizedNearestCentroid, TracedAdaBoost, TracedBagging, TracedGradientBoosting


def checks_that_scikit_learns_own_would_fail(estimator):
    """The ensembles equal scikit-learn's under the same row weights, here as elsewhere."""
    failing = {}
    if isinstance(estimator, TracedBagging | TracedGradientBoosting):
        reason = "Repeating a row changes the draws and the ties"
        failing["check_sample_weight_equivalence_on_dense_data"] = reason
    if isinstance(estimator, TracedAdaBoost | TracedGradientBoosting):
        reason = "Boosting goes on to fit even the lightest rows"
        failing["check_class_weight_classifiers"] = reason
    return failing


@parametrize_with_checks(
    [
        OptimizedNearestCentroid(),
        OptimizedNearestCentroid(rule="box", metric="manhattan"),
        OptimizedNearestCentroid(rule="ellipse"),
        OptimizedNearestCentroid(whiten=True),
        OptimizedNearestCentroid(rule="ellipse", metric="manhattan", whiten=True),
        TracedAdaBoost(5),
        TracedAdaBoost(5, max_depth=2),
        TracedBagging(9, max_depth=1),
        TracedBagging(5, max_features="sqrt", voting="hard"),
        TracedBagging(5, splitter="random"),
        TracedGradientBoosting(10),
        TracedGradientBoosting(10, max_depth=1, subsample=0.7, learning_rate=0.5),
    ],
    expected_failed_checks=checks_that_scikit_learns_own_would_fail,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("model", "grid"),
    [
        (OptimizedNearestCentroid(), {"sigma": [2, 3]}),
        (TracedAdaBoost(10), {"learning_rate": [0.5, 1]}),
        (TracedBagging(10, random_state=0), {"max_depth": [1, 3]}),
        (TracedGradientBoosting(10), {"subsample": [0.5, 1]}),
    ],
)
def test_grid_search_in_a_pipeline_with_a_frame_and_text_labels(model, grid):
    iris = load_iris(as_frame=True)
    labels = iris.target.map(dict(enumerate(map(str, iris.target_names))))
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), model)
    grid = {f"{pipeline.steps[-1][0]}__{name}": values for name, values in grid.items()}
    search = GridSearchCV(pipeline, grid, cv=3).fit(iris.data, labels)
    assert search.best_score_ > 0.8
    restored = pickle.loads(pickle.dumps(search.best_estimator_))
    assert set(restored.predict(iris.data)) == set(iris.target_names)


@pytest.mark.parametrize(
    "model",
    [
        OptimizedNearestCentroid(sigma=0),
        OptimizedNearestCentroid(sigma=np.nan),
        OptimizedNearestCentroid(rule="circle"),
        OptimizedNearestCentroid(metric="nearest"),
        TracedAdaBoost(0),
        TracedAdaBoost(learning_rate=-1),
        TracedAdaBoost(max_depth=0),
        TracedBagging(voting="loud"),
        TracedBagging(max_features=5),
        TracedBagging(ccp_alpha=-1),
        TracedBagging(splitter="worst"),
        TracedBagging(class_weight="even"),
        TracedAdaBoost(class_weight={0: -1}),
        TracedGradientBoosting(subsample=1.5),
        TracedGradientBoosting(subsample=0),
        TracedGradientBoosting(learning_rate=0),
    ],
)
def test_a_bad_parameter_is_named(model):
    (name, value), *_ = (
        pair
        for pair in model.get_params().items()
        if pair not in type(model)().get_params().items()
    )
    with pytest.raises(ValueError, match=f"{name}|{value}"):
        model.fit(*load_iris(return_X_y=True))


def test_the_estimators_load_neither_qt_nor_matplotlib():
    code = (
        "import sys, guiapp; assert 'numpy' not in sys.modules;"
        "from guiapp import OptimizedNearestCentroid, TracedAdaBoost, TracedBagging, load;"
        "assert not {'PySide6', 'matplotlib'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
