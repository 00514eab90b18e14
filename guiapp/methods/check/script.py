"""The exported script of a check."""

from typing import Any

from guiapp.methods.check.trace import CheckTrace
from guiapp.traces.trace import Recipe

IMPORTS = ("from guiapp.models.checking import check_table",)
_CHECK = """
check = check_table(
    X, y, categories=data.categorical, groups={groups}, names=data.classes, seed={seed}
)
print(len(check.values), "likely wrong values")
for each in check.values:
    row, column = data.row_numbers[each.row], data.columns[each.feature]
    values = f"{{each.value:.5g}}, typically {{each.typical:.5g}}"
    print(f"row {{row}}: {{column}} is {{values}} ({{each.score:.6f}})")
print(len(check.labels), "likely wrong labels")
for each in check.labels:
    row, suggested = data.row_numbers[each.row], data.classes[each.suggested]
    print(f"row {{row}}: {{data.classes[each.given]}}, not {{suggested}} ({{each.score:.6f}})")
"""


def body(trace: CheckTrace, recipe: Recipe[Any], step: int) -> str:
    groups = None if trace.split.dataset.groups is None else "data.groups"
    return _CHECK.format(groups=groups, seed=trace.split.seed)
