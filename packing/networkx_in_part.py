"""Takes the place of networkx/__init__.py in the app, which needs only the matching: the whole is 750 kB more."""

from collections.abc import Callable
from typing import Any

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _dispatchable(function: Callable[..., Any] | None = None, **_: object) -> Callable[..., Any]:
    """There is no other backend to hand a call to."""
    return function or (lambda function: function)


def _clear_cache(graph: object) -> None:
    """Nor is there a copy of a graph for one."""


def not_implemented_for(*_: str) -> Decorator:
    """gboh makes only plain graphs."""
    return lambda function: function
