"""The catalogue of built-in data. Nothing heavy is imported here: --help reads it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Example:
    name: str
    about: str
    samples: int | None = None  # None: it has the rows that it has
    noise: float | None = None  # None: it has no noise level
    test_size: float = 0.3
    stratify: bool = True
    tree_alpha: float | None = None  # a preset for pruned baselines and members
    is_made_up: bool = False  # though its rows are fixed


EXAMPLES = {
    example.name: example
    for example in (
        Example("noisy-blobs", "Two blobs with some wrong labels", 700, 0.15, stratify=False),
        Example("heavy-tails", "Three classes, each with a trail of outliers", 900, 0.18),
        Example("rings", "Class 1 lies beyond the median radius", 600, 0.0),
        Example("moons", "Two interlocking half circles", 500, 0.3),
        Example("xor", "Opposite quadrants share a class", 500, 0.1),
        Example("spiral", "Three arms", 600, 0.05),
        Example("hastie", "Rings in ten dimensions", 1000, test_size=0.25, tree_alpha=0.012),
        Example("ten-points", "For boosting by hand", test_size=0.0, is_made_up=True),
        Example("iris", "Fisher's 150 flowers, 4 features"),
        Example("messy-iris", "Iris with three typos and four wrong labels planted"),
        Example("wine", "178 wines of three cultivars, 13 features"),
        Example("breast-cancer", "569 biopsies, 30 features"),
        Example("digits", "1,797 handwritten digits, 64 pixels"),
    )
}
