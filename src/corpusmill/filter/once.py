"""A measure that is taken when a rule first asks for it."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class once(Generic[Value]):  # noqa: N801
    """As `functools.cached_property`, whose lock in Python 3.11 costs more than most measures of a short document."""

    def __init__(self, measure: Callable[[Any], Value]) -> None:
        self._measure, self._name = measure, measure.__name__

    def __get__(self, instance: object, owner: type) -> Value:
        value = instance.__dict__[self._name] = self._measure(instance)
        return value
