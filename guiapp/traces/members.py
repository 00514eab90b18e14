"""The name of an ensemble's members, and a bound on their size."""

from guiapp.models.ensemble import TreeEnsemble
from guiapp.models.tree import Tree

MAX_TREE_BYTES = 500_000_000
TOO_BIG = f"The trees have reached the limit of {MAX_TREE_BYTES // 10**6} MB. Use a smaller depth."


def max_depth(depth: int | str) -> int | None:
    """A depth setting, as the estimators take it."""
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
