"""Small labelled tables for property-based tests."""

import numpy as np
from hypothesis import strategies as st


@st.composite
def tables(draw, most_rows=120, most_classes=4):
    """Heavy-tailed, of any scale, and often full of ties. Every class has a row."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    classes = draw(st.integers(2, most_classes))
    rows, features = draw(st.integers(classes, most_rows)), draw(st.integers(1, 4))
    y = random.permutation(np.append(range(classes), random.integers(0, classes, rows - classes)))
    X = random.standard_t(2, (rows, features)) + y[:, None] * draw(st.sampled_from([0, 1]))
    if draw(st.booleans()):
        X = X.round(draw(st.integers(0, 1)))
    return X * draw(st.sampled_from([1, 1000])), y.astype(np.intp)


def values_of(spec):
    """Any value that a setting takes."""
    if spec.is_switch:
        return st.booleans()
    if spec.several:
        return st.sampled_from([None, "boost depth=3", "prune sigma=2.5 whiten=off,tree"])
    if spec.label == "Open branch":
        return st.text("LR")
    kinds = [st.just(word) for word in spec.words]
    if spec.limits:
        kinds.append((st.integers if spec.is_whole else st.floats)(*spec.limits))
    return st.one_of(kinds) if kinds else st.text()
