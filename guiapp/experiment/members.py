"""From settings to ensembles, with the name of their members and a bound on their size."""

from guiapp.data.split import Split
from guiapp.errors import InputError
from guiapp.experiment.settings import BagSettings, BoostSettings
from guiapp.models.bagging import TracedBagging
from guiapp.models.boosting import TracedAdaBoost
from guiapp.models.ensemble import TreeEnsemble
from guiapp.models.tree import Tree

MAX_TREE_BYTES = 500_000_000
TOO_BIG = f"The trees have reached the limit of {MAX_TREE_BYTES // 10**6} MB. Use a smaller depth."


def make_boosting(settings: BoostSettings, split: Split) -> TracedAdaBoost:
    return TracedAdaBoost(
        settings.rounds,
        max_depth=_max_depth(settings.depth),
        learning_rate=settings.learning_rate,
        random_state=split.seed,
    )


def make_bagging(settings: BagSettings, split: Split) -> TracedBagging:
    max_features = getattr(settings, "max_features", None)
    features = len(split.dataset.features)
    if isinstance(max_features, int) and max_features > features:
        raise InputError(
            f"A split cannot draw {max_features} features: the data has {features}. Choose fewer."
        )
    pruned = not isinstance(settings.ccp_alpha, str)
    depth = settings.depth
    if depth == "auto":
        depth = "full" if pruned else 6 if max_features or split.class_count > 2 else 1
    return TracedBagging(
        settings.rounds,
        max_depth=_max_depth(depth),
        max_features=max_features,
        ccp_alpha=float(settings.ccp_alpha) if pruned else 0.0,
        voting=settings.voting,
        random_state=split.seed,
    )


def _max_depth(depth: int | str) -> int | None:
    return None if isinstance(depth, str) else depth


def member_name(model: TreeEnsemble) -> str:
    """Such as "stumps", "depth-6 trees" or "trees pruned at 0.012"."""
    alpha = getattr(model, "ccp_alpha", 0)
    names = {None: "trees" if alpha else "full trees", 1: "stumps"}
    name = names.get(model.max_depth, f"depth-{model.max_depth} trees")
    return f"{name} pruned at {alpha:.3g}" if alpha else name


def size_of(tree: Tree) -> int:
    """In bytes: scikit-learn's 64 for each node, and its class shares."""
    return 64 * len(tree.left) + tree.shares.nbytes
