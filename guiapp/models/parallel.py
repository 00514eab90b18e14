"""Running independent fits on several cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

from joblib import Parallel, delayed

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(
    function: Callable[[Item], Result], items: Iterable[Item], n_jobs: int | None = -1
) -> Iterator[Result]:
    """`map`, in threads. Abandoning the results skips the items that have not started."""
    abandoned = False

    def unless_abandoned(item: Item) -> Result | None:
        return None if abandoned else function(item)

    parallel = Parallel(n_jobs, backend="threading", return_as="generator")
    results = parallel(delayed(unless_abandoned)(item) for item in items)
    try:
        # Not `yield from`: that would close joblib's generator, which warns of the lost work.
        for result in results:  # noqa: UP028
            yield result
    finally:
        abandoned = True
        # The items under way may fail or be cancelled too, and nobody is left to hear of it.
        with suppress(BaseException):
            deque(results, maxlen=0)
