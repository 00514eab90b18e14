"""How good a cut of one node is, from the sums of the rows to its left.

Sums are (kinds, cuts). A gain is the fall in the node's impurity.
"""

import numpy as np

from guiapp.data.dataset import Floats

_ONE_OF_TWO = np.eye(2)[..., None]


class Criterion:
    """Of one node, whose rows have this total weight and these mean targets."""

    def __init__(self, weight: float, means: Floats) -> None:
        self.weight, self.means = weight, means
        self._least = 1e-13 * weight**2

    @property
    def impurity(self) -> float:
        raise NotImplementedError

    def gains(self, left: Floats) -> Floats:
        raise NotImplementedError

    def bounds(self, before: Floats, in_block: Floats) -> Floats:
        """The most that a cut inside each block can gain, if that beats the cuts at its ends."""
        raise NotImplementedError

    def _balance(self, left_weight: Floats) -> Floats:
        balance: Floats = self.weight - left_weight
        balance *= left_weight
        np.maximum(balance, self._least, out=balance)
        return balance

    def _least_balance(self, before: Floats, added: Floats) -> Floats:
        least: Floats = np.minimum(self._balance(before), self._balance(before + added))
        return least


class Gini(Criterion):
    """Its sums are the weights of the classes."""

    def __init__(self, totals: Floats) -> None:
        weight = float(totals.sum())
        super().__init__(weight, totals / weight)

    @property
    def impurity(self) -> float:
        return 1 - float(self.means @ self.means)

    def gains(self, left: Floats) -> Floats:
        if len(left) == 2:
            # One class's surplus is the other's shortfall.
            weight = left[0] + left[1]
            squares: Floats = left[0] - self.means.item(0) * weight
            squares *= squares
            squares *= 2
        else:
            weight = left.sum(axis=0)
            surplus = left - self.means[:, None] * weight
            squares = np.einsum("ij,ij->j", surplus, surplus)
        squares /= self._balance(weight)
        return squares

    def bounds(self, before: Floats, in_block: Floats) -> Floats:
        # The gain is convex, so it is greatest at a corner of what the block's rows can sum to.
        if len(before) == 2:
            # As if all of one class came first.
            corners = before[:, None] + _ONE_OF_TWO * in_block[:, None]
            gains = self.gains(corners)
            best: Floats = np.maximum(gains[0], gains[1])
            return best
        # More classes have too many such corners. As if all the weight were of one class is looser.
        weight, added = before.sum(axis=0), in_block.sum(axis=0)
        surplus = before - self.means[:, None] * (weight + added)
        squares: Floats = np.einsum("ij,ij->j", surplus, surplus)
        squares += added * (2 * surplus.max(axis=0) + added)
        return squares / self._balance(weight + added)


class ManyClassGini(Gini):
    """Bounds each class's surplus apart. That is slower, and pays where blocks are long."""

    def bounds(self, before: Floats, in_block: Floats) -> Floats:
        weight, added, shares = before.sum(axis=0), in_block.sum(axis=0), self.means[:, None]
        surplus = before - shares * weight
        highest = surplus + (1 - shares) * in_block
        lowest = surplus - shares * (added - in_block)
        farthest = np.maximum(highest, -lowest)
        squares: Floats = np.einsum("ij,ij->j", farthest, farthest)
        return squares / self._least_balance(weight, added)


class SquaredError(Criterion):
    """Its sums are the weight, the weighted targets, and their weighted squares."""

    def __init__(self, totals: Floats) -> None:
        weight, total, squares = totals.tolist()
        self._mean, self._mean_square = total / weight, squares / weight
        super().__init__(weight, np.array([self._mean]))

    @staticmethod
    def terms(targets: Floats, weights: Floats) -> Floats:
        weighted = weights * targets
        return np.array([weights, weighted, weighted * targets])

    @property
    def impurity(self) -> float:
        return float(self._mean_square - self._mean**2)

    def gains(self, left: Floats) -> Floats:
        weight, total, _ = left
        squares: Floats = (total - self._mean * weight) ** 2
        return squares / self._balance(weight)

    def bounds(self, before: Floats, in_block: Floats) -> Floats:
        (weight, total, _), (added, added_total, added_squares) = before, in_block
        surplus, change = total - self._mean * weight, added_total - self._mean * added
        # By Cauchy and Schwarz, the surplus travels no farther than this through the block.
        travel = np.sqrt(np.abs(added * (added_squares - self._mean * (added_total + change))))
        farthest: Floats = np.abs(surplus + change / 2) + travel / 2
        return farthest**2 / self._least_balance(weight, added)
