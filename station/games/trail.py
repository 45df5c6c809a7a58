"""A sequence that grows at its end without being copied, so that a long match takes linear time."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

T = TypeVar("T")


class Trail(Sequence[T]):
    """`before` and then `last`. It reads and compares like a tuple.

    >>> Trail(Trail((1,), 2), 3) == (1, 2, 3)
    True
    """

    def __init__(self, before: Sequence[T], last: T) -> None:
        self.before, self.last, self._length = before, last, len(before) + 1

    def __len__(self) -> int:
        return self._length

    def __reversed__(self) -> Iterator[T]:
        rest: Sequence[T] = self
        while isinstance(rest, Trail):
            yield rest.last
            rest = rest.before
        yield from reversed(rest)

    def __iter__(self) -> Iterator[T]:
        return reversed(list(reversed(self)))

    def __getitem__(self, index: Any) -> Any:
        return self.last if index == -1 else tuple(self)[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Trail | tuple) and len(self) == len(other) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (list(self),)  # copying it link by link would exhaust the stack


def without_last(items: Sequence[T]) -> Sequence[T]:
    return items.before if isinstance(items, Trail) else items[:-1]
