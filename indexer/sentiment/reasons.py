"""What people praise in a place and what they complain of: phrases, counts and a quotation."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from indexer.records import ASPECTS, Place, Review
from indexer.sentiment.cues import ALONE, ANY_ASPECT, GENERAL, GRAVE, TOPIC
from indexer.sentiment.mentions import ANY_VERDICT, Mention
from indexer.sentiment.quotations import quotation_of
from indexer.sentiment.training import class_of_stars
from indexer.sentiment.voices import Panel

MAX_REASONS = 5  # of each side
MAX_LONE_REASONS = 2  # that rest on the same single review
# With this many reviews, a place needs two people who agree, and then three.
BUSY_REVIEWS = (12, 150)
# What every place of the kind has counts for less: its staff, or a pizzeria's pizza.
USUAL_WEIGHT, VERDICT_WEIGHT = 0.45, 0.5
# "Green curry" heads what is said of curry if this share of it is about that, and so for "spicy".
MAIN_SORT_SHARE, MAIN_QUALITY_SHARE = 0.5, 0.6
_OF_STAFF = 1 << ASPECTS.index("service")


@dataclass(frozen=True, slots=True)
class Reason:
    phrase: str
    count: int  # of reviews that say it, in these words or others
    quotation: str


class Claim(NamedTuple):
    """Mentions that say the same."""

    mentions: Sequence[Mention]
    has_quality: bool  # whether its heading shows one


Reasons = tuple[list[Reason], list[Reason]]


def reasons_of(
    place: Place,
    reviews: Sequence[Review],
    mentions: Sequence[Sequence[Mention]],
    hidden: Container[str] = (),
) -> Reasons:
    """Its praise and complaints, the weightiest first. `mentions` are by review."""
    by_topic: dict[tuple[str, int], list[Mention]] = defaultdict(list)
    rows: dict[int, int] = {}  # from a mention's row to its review's position
    for position, said in enumerate(mentions):
        for mention in said:
            by_topic[mention.topic, mention.side].append(mention)
            rows[mention.row] = position
    if not by_topic:
        return [], []
    needed, recency = 1 + sum(len(reviews) >= each for each in BUSY_REVIEWS), Panel(reviews).weights
    own_kind = " ".join(place.categories)
    ranked: dict[int, list[tuple[float, int, Claim]]] = {1: [], -1: []}
    for (topic, side), said in by_topic.items():
        if len(said) < needed or not any(each.is_stated for each in said):
            continue
        against = by_topic.get((topic, -side))
        opposed = _count(each for each in against if each.is_stated) if against else 0
        for claim in _claims(said):
            if len(claim.mentions) < needed:
                continue
            positions = {rows[each.row] for each in claim.mentions}
            if _is_borne_out(claim, [reviews[each] for each in positions], needed, opposed):
                first = claim.mentions[0]
                weight = sum(recency[each] for each in positions)
                if first.tags & (GENERAL | ALONE) or (topic in own_kind and not first.sort):
                    weight *= USUAL_WEIGHT
                if claim.has_quality and first.quality == ANY_VERDICT:
                    weight *= VERDICT_WEIGHT
                ranked[side].append((weight, len(positions), claim))
    return _chosen(ranked[1], hidden), _chosen(ranked[-1], hidden)


def _claims(said: Sequence[Mention]) -> Iterator[Claim]:
    """What is said on one side about one topic, as the headings that it could have."""
    tags, side = said[0].tags, said[0].side
    if tags & ALONE or not (tags or any(each.quality for each in said)):
        yield Claim(said, False)
    elif tags & GENERAL or side < 0:
        for quality, alike in _grouped(said, attrgetter("quality")).items():
            # "Great service" tells nothing, but "poor service" is a warning.
            is_bare = ANY_VERDICT in quality and (side > 0 or not tags & _OF_STAFF)
            if quality and not (is_bare and tags & GENERAL):
                yield Claim(alike, True)
    elif len(said) == 1:
        yield Claim(said, said[0].quality not in ("", ANY_VERDICT))
    else:
        sort = max(_grouped(said, attrgetter("sort")).values(), key=_count)
        if sort[0].sort and _count(sort) > MAIN_SORT_SHARE * _count(said):
            said = sort
        alike = max(_grouped(said, attrgetter("quality")).values(), key=_count)
        is_main = _count(alike) >= MAIN_QUALITY_SHARE * _count(said)
        has_quality = is_main and alike[0].quality not in ("", ANY_VERDICT)
        yield Claim(alike if has_quality else said, has_quality)


def _is_borne_out(claim: Claim, reviews: Sequence[Review], needed: int, opposed: int) -> bool:
    tags, side = claim.mentions[0].tags, claim.mentions[0].side
    is_doubtful = not tags & (TOPIC | ALONE) or (tags & GENERAL and not tags & ANY_ASPECT)
    if tags & GRAVE or is_doubtful:
        # Copies of one text are not a second witness.
        reviews, needed = list({each.text: each for each in reviews}.values()), max(needed, 2)
    if (
        needed > 1
        and len({review.reviewer or number for number, review in enumerate(reviews)}) < needed
    ):
        return False
    # Praise that comes only with one or two stars may be sarcasm.
    if side > 0 and all(class_of_stars(review.stars) < 0 for review in reviews):
        return False
    is_outvoted = len(reviews) <= opposed if side > 0 else len(reviews) ** 2 <= opposed
    return not is_outvoted and any(each.is_stated for each in claim.mentions)


def _chosen(ranked: list[tuple[float, int, Claim]], hidden: Container[str]) -> list[Reason]:
    reasons: list[Reason] = []
    taken: set[str] = set()
    lone: Counter[int] = Counter()
    for _, count, claim in sorted(ranked, key=lambda each: -each[0]):
        first = claim.mentions[0]
        roots = set(first.topic.split()) - {"and"}
        if claim.has_quality and first.tags & GENERAL and first.quality != ANY_VERDICT:
            roots.add(first.quality)  # "Friendly service" adds nothing to "friendly staff".
        if not taken.isdisjoint(roots) or (count == 1 and lone[first.row] >= MAX_LONE_REASONS):
            continue
        if (reason := _worded(claim, count, taken)) and reason.phrase not in hidden:
            reasons.append(reason)
            taken |= {*roots, reason.quotation}
            lone[first.row] += count == 1
            if len(reasons) == MAX_REASONS:
                break
    return reasons


def _worded(claim: Claim, count: int, quoted: Container[str]) -> Reason | None:
    """In its most usual words, with the clearest sentence that has them and is not yet quoted."""
    words = attrgetter("phrase" if claim.has_quality else "name")
    usable = [each for each in claim.mentions if each.is_stated]
    if usable[0].side < 0 and usable[0].tags & _OF_STAFF:
        usable = [each for each in usable if not each.is_near_a_name]  # Nobody is to be shamed.
    if len(usable) > 1:
        uses = Counter(map(words, claim.mentions))
        usable.sort(key=lambda m: (bool(m.sort) * -count + uses[words(m)], m.clarity), reverse=True)
    has_one_sort = len({each.sort for each in claim.mentions}) == 1
    for mention in usable:
        quotation = quotation_of(mention.text, mention.begin, mention.end)
        # What several people say is worth showing even if its sentences are all in use.
        if quotation not in quoted or (count > 1 and mention is usable[-1]):
            # A count for every curry must not stand under the name of one.
            phrase = words(mention) if has_one_sort else words(mention).replace(mention.sort, "", 1)
            return Reason(" ".join(phrase.split()), count, quotation)
    return None


def _grouped(said: Iterable[Mention], key: Callable[[Mention], str]) -> dict[str, list[Mention]]:
    groups = defaultdict(list)
    for mention in said:
        groups[key(mention)].append(mention)
    return groups


def _count(said: Iterable[Mention]) -> int:
    return len({mention.row for mention in said})
