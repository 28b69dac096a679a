"""What a search needs of any router. The streets and straight lines both provide it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from indexer.arrays import Array
from indexer.records import Algorithm, Mode, Position
from search_app.answers import DistanceKind
from search_app.routing.route import Route

# Where a trip reaches a place and leaves it again. Only the router that gave it can read it.
Door = Any


class Approach(NamedTuple):
    """How one place is reached. Without streets there is no gap to them, and no line to draw."""

    duration_s: float
    street_gap_m: float | None = None
    coordinates: Array | None = None  # rows of lon, lat


class ReachProtocol(Protocol):
    """The places in range, a row each, by ascending slot."""

    @property
    def slots(self) -> Array: ...

    @property
    def distance_m(self) -> Array: ...

    @property
    def detour_m(self) -> Array | None:
        """What passing through each place adds. None without a destination."""

    @property
    def notes(self) -> list[str]:
        """What a visitor should know about these distances."""

    def approaches(self, rows: Array) -> Sequence[Approach]: ...


class RouterProtocol(Protocol):
    """Each method but `travel_s` raises InputError for a position outside the data."""

    distance_kind: DistanceKind

    def reach(
        self,
        origin: Position,
        *,
        mode: Mode,
        max_m: float,
        max_s: float | None = None,
        destination: Position | None = None,
        algorithm: Algorithm | None = None,
        slots: Iterable[int] | None = None,
    ) -> ReachProtocol: ...

    def route(
        self,
        origin: Position | Door,
        destination: Position | Door | int,
        *,
        mode: Mode,
        algorithm: Algorithm | None = None,
        alternatives: int = 0,
        then: Position | None = None,
    ) -> list[Route]: ...

    def travel_s(
        self,
        origins: Sequence[Position | Door],
        destinations: Sequence[Position | Door | int],
        *,
        mode: Mode,
    ) -> Array:
        """How long `route` takes from each origin, a row each, to each destination.

        Infinity where there is no route, and for a position outside the streets.
        """

    def doors(
        self, origin: Position, slots: Sequence[int], then: Position, *, mode: Mode
    ) -> Sequence[Door]:
        """For each place, its best door on a trip from `origin` through it to `then`."""

    def onward(self, origin: Position, slot: int, then: Position, *, mode: Mode) -> Route: ...

    def outline(self, origin: Position, *, mode: Mode, max_s: float) -> dict[str, Any]: ...

    def warm_up(self) -> None: ...
