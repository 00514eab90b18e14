"""When the presorted search is quicker than scikit-learn's builder.

Costs are rough nanoseconds, measured on one machine. Only their ratios matter, and they choose
between two ways to a best cut, so a poor estimate costs only time.
"""

from typing import NamedTuple

import numpy as np

from guiapp.data.dataset import Floats
from guiapp.models.native import Builder

_SAMPLE = 2000  # rows from which to judge how many values each feature has
_MOST_SUMS = 4_000_000  # of one node, which bounds the memory
_TREES = 50  # not the real number, so that the first members do not depend on how many follow
_LARGE_LEVELS = 4  # below these, most nodes are small

_BUILDING = 6  # for each value, and each halving that it takes to sort it
_PRESORTING = 60  # for each value
_STARTING = 250_000  # for each node
_SUMMING_FEATURE = 4000  # for each feature and kind of term
_SUMMING_VALUE = 3.5  # for each value and kind of term
_SCORING = 15  # for each sum by block
_SCANNING = 10  # for each sum inside a block
_SPLITTING = 15  # for each row


class Plan(NamedTuple):
    block_length: int
    fewest_rows: float  # of a node that is worth searching
    scans_per_row: float  # how many sums can be scanned while the builder deals with one row


def plan_search(recoded: Floats, builder: Builder, depth: int) -> Plan | None:
    """None if these trees are grown sooner without presorting."""
    rows, features = recoded.shape
    drawn, kinds = builder.max_features, 1 if builder.class_count else 3
    sums_per_block = builder.class_count or kinds
    # Bounds loosen with more classes, and shorter blocks tighten them again.
    block_length = int(np.ceil(np.sqrt(rows / max(4, sums_per_block / 3))))
    sample = np.sort(recoded[:: max(1, rows // _SAMPLE)], axis=0)
    values = np.count_nonzero(sample[1:] > sample[:-1], axis=0) + 1
    sums = drawn * sums_per_block * min(rows / block_length, 2 * int(values.max()))

    building = drawn * (1 + _BUILDING * float(np.log2(values).mean()))
    saving_per_row = building - _SPLITTING - drawn * kinds * _SUMMING_VALUE
    node_cost = _STARTING + drawn * kinds * _SUMMING_FEATURE + sums * _SCORING
    # A member may be fitted to only about half of the rows.
    saving_per_level = saving_per_row * rows / 2 - node_cost
    saving = saving_per_level * min(depth, _LARGE_LEVELS) * _TREES
    if saving < rows * features * _PRESORTING or sums > _MOST_SUMS:
        return None
    return Plan(block_length, node_cost / saving_per_row, building / _SCANNING)
