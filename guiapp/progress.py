"""How slow work says how far it has come."""

from collections.abc import Callable

# It is given the fraction done, and may raise to cancel the work.
Report = Callable[[float], None]


def part(report: Report, start: float, end: float) -> Report:
    """The report for a piece of work that takes the whole from `start` to `end`."""
    return lambda done: report(start + done * (end - start))
