"""Which rows of a table are wrong, one suspect at a time."""

from dataclasses import dataclass

from guiapp.methods.record import Method
from guiapp.methods.settings import MethodSettings, View


@dataclass(frozen=True)
class CheckSettings(MethodSettings):
    @property
    def hidden(self) -> tuple[str, ...]:
        return "test_size", "standardize", "score", "balance"


METHOD = Method(
    command="check",
    title="Table check",
    about="find the wrong labels and wrong values in a table",
    tab="Check",
    example="messy-iris",
    package=__name__,
    settings=CheckSettings,
    view=View,
    is_model=False,
    takes_decisions=True,
)
