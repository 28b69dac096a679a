"""How long work tells its caller where it is, without knowing about terminals."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Protocol, TypeVar

Advance = Callable[[int], None]
Item = TypeVar("Item")


class Progress(Protocol):
    """`with progress("Reading reviews", total) as advance: advance(1000)`."""

    def __call__(self, stage: str, total: int | None = None) -> AbstractContextManager[Advance]: ...


def unheard(steps: int) -> None:
    pass


@contextmanager
def silent(stage: str, total: int | None = None) -> Iterator[Advance]:
    yield unheard


def counted(items: Iterable[Item], advance: Advance) -> Iterator[Item]:
    for item in items:
        yield item
        advance(1)
