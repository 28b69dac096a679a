"""Sharing candidates out between the thing that is sought and its known look-alikes."""

from collections.abc import Iterable
from typing import NamedTuple

SOUGHT = -1


class Claim(NamedTuple):
    cost: float  # how unlike the two are
    claimant: int  # SOUGHT, or the number of a look-alike
    candidate: int
    has_other_id: bool = False


def left_to_the_sought(claims: Iterable[Claim]) -> list[int]:
    """The candidates, likeliest first, that remain once each look-alike has taken its own.

    A look-alike wins a tie, so that the one left of two twins is the one that was kept.
    """
    taken, served, found = set(), set(), []
    for claim in sorted(claims, key=lambda c: (c.cost, c.claimant == SOUGHT, c.has_other_id, c)):
        if claim.candidate in taken or claim.claimant in served:
            continue
        taken.add(claim.candidate)
        if claim.claimant == SOUGHT:
            found.append(claim.candidate)
        else:
            served.add(claim.claimant)
    return found
