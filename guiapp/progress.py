"""How slow work says how far it has come."""

from collections.abc import Callable

# It is given the fraction done, and may raise to cancel the work.
Report = Callable[[float], None]
