"""What people praise in a place and what they complain of: phrases, counts and a quotation."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from indexer.records import Place, Review
from indexer.sentiment.cues import (
    ALONE,
    ANY_ASPECT,
    EVERYONE,
    GENERAL,
    GRAVE,
    HINT,
    OF_SERVICE,
    OF_VALUE,
    QUALITY,
    TOPIC,
)
from indexer.sentiment.mentions import ANY_VERDICT, Mention
from indexer.sentiment.quotations import quotation_of
from indexer.sentiment.training import class_of_stars
from indexer.sentiment.voices import Panel

MAX_REASONS = 5  # of each side
MAX_LONE_REASONS = 2  # that rest on the same single review
MAX_OF_SERVICE = 2  # Friendly, helpful, polite and attentive say much the same.
# With this many reviews, a place needs two people who agree, and then three.
BUSY_REVIEWS = (12, 150)
# What every place of the kind has counts for less: its staff, or a pizzeria's pizza.
USUAL_WEIGHT, VERDICT_WEIGHT = 0.45, 0.5
BARE_WEIGHT = 0.9  # "friendly staff" reads better than "friendly"
AGAINST_ITS_STARS = 2  # Praise from a one-star review may be sarcasm, and is the last to be quoted.
IN_ITS_WORDS = 1  # how much clearer a quotation is for having the very words of its heading
# "Green curry" heads what is said of curry if this share of it is about that, and so for "spicy".
MAIN_SORT_SHARE, MAIN_QUALITY_SHARE = 0.5, 0.6


@dataclass(frozen=True, slots=True)
class Reason:
    phrase: str
    count: int  # of reviews that say it, in these words or others
    quotation: str


class Claim(NamedTuple):
    """Mentions that say the same."""

    mentions: Sequence[Mention]
    has_quality: bool  # whether its heading shows one


class Ranked(NamedTuple):
    weight: float
    reviews: int
    claim: Claim


Reasons = tuple[list[Reason], list[Reason]]


def reasons_of(
    place: Place,
    reviews: Sequence[Review],
    mentions: Sequence[Sequence[Mention]],
    hidden: Container[str] = (),
) -> Reasons:
    """Its praise and complaints, the weightiest first. `mentions` are by review."""
    if not any(mentions):
        return [], []
    by_topic: dict[tuple[str, int], list[Mention]] = defaultdict(list)
    by_theme: dict[tuple[str, int], set[int]] = defaultdict(set)
    stating: dict[tuple[str, int], set[int]] = defaultdict(set)  # the reviews, by topic
    for position, (review, said) in enumerate(zip(reviews, mentions, strict=True)):
        for mention in _taken_from(review, position, said, place.name) if said else ():
            by_topic[mention.topic, mention.side].append(mention)
            by_theme[_theme(mention), mention.side].add(position)
            if mention.is_stated:
                stating[mention.topic, mention.side].add(position)
    needed, recency = 1 + sum(len(reviews) >= each for each in BUSY_REVIEWS), Panel(reviews).weights
    own_kind = " ".join(place.categories)
    ranked: dict[int, list[Ranked]] = {1: [], -1: []}
    for (topic, side), said in by_topic.items():
        if (topic, side) not in stating:
            continue
        opposed = len(stating.get((topic, -side), ()))
        for claim in _claims(said):
            first, rows = claim.mentions[0], {each.row for each in claim.mentions}
            is_broad = first.tags & (EVERYONE | OF_VALUE) or _is_bare_quality(first)
            if is_broad and (theme := _theme(first)):
                rows |= by_theme[theme, side]
            if len(rows) < needed:
                continue
            if _is_borne_out(claim, {each: reviews[each] for each in rows}, needed, opposed):
                weight = sum(recency[each] for each in sorted(rows)) * _distinctness(
                    claim, own_kind
                )
                ranked[side].append(Ranked(weight, len(rows), claim))
    return _chosen(ranked[1], hidden), _chosen(ranked[-1], hidden)


def _taken_from(
    review: Review, position: int, mentions: Iterable[Mention], place_name: str
) -> Iterator[Mention]:
    """With the review's position as their row, and without those that are the place's name."""
    stars_side, name = class_of_stars(review.stars), place_name.lower()
    for each in mentions:
        around = each.text[max(each.end - len(name), 0) : each.begin + len(name)]
        if not (len(name) > len(each.name) + 1 and name in around.lower()):
            doubt = AGAINST_ITS_STARS * (each.side == -stars_side)
            # The "pricey, but worth it" of a happy reviewer adds to a complaint, but makes none.
            is_excused = each.is_conceded and each.side < 0 < stars_side
            yield each._replace(row=position, clarity=each.clarity - doubt, is_conceded=is_excused)


def _is_bare_quality(mention: Mention) -> bool:
    """As in "they were friendly", which names no topic."""
    return mention.tags & (QUALITY | TOPIC | ALONE) == QUALITY


def _distinctness(claim: Claim, own_kind: str) -> float:
    first = claim.mentions[0]
    if _is_bare_quality(first):
        return USUAL_WEIGHT * BARE_WEIGHT
    is_usual = first.tags & (GENERAL | ALONE) or (first.topic in own_kind and not first.sort)
    is_verdict = claim.has_quality and first.quality == ANY_VERDICT
    return (USUAL_WEIGHT if is_usual else 1) * (VERDICT_WEIGHT if is_verdict else 1)


def _theme(mention: Mention) -> str:
    """What many wordings share: "pricey" with "high prices", "rude staff" with "he was rude"."""
    if mention.tags & OF_VALUE:
        return "value"
    if not mention.tags & (OF_SERVICE | EVERYONE) or ANY_VERDICT in mention.quality:
        return ""
    return mention.topic if _is_bare_quality(mention) else mention.quality


def _claims(said: Sequence[Mention]) -> Iterator[Claim]:
    """What is said on one side about one topic, as the headings that it could have."""
    tags, side = said[0].tags, said[0].side
    if _is_bare_quality(said[0]):
        # A bare "rude" is too often said of someone by name, and "fast" of anything.
        yield from [Claim(said, False)] if side > 0 and not tags & HINT else []
    elif tags & ALONE or not (tags or any(each.quality for each in said)):
        yield Claim(said, False)
    elif tags & GENERAL or side < 0:
        for quality, alike in _grouped(said, attrgetter("quality")).items():
            # "Great service" tells nothing, but "poor service" is a warning.
            is_bare = ANY_VERDICT in quality and (side > 0 or not tags & EVERYONE)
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


def _is_borne_out(claim: Claim, voices: Mapping[int, Review], needed: int, opposed: int) -> bool:
    first, reviews = claim.mentions[0], list(voices.values())
    tags, stated = first.tags, [each for each in claim.mentions if each.is_stated]
    is_doubtful = not tags & (TOPIC | ALONE) or (tags & GENERAL and not tags & ANY_ASPECT)
    if tags & GRAVE or is_doubtful or all(each.is_conceded for each in stated):
        # Copies of one text are not a second witness.
        reviews, needed = list({each.text: each for each in reviews}.values()), max(needed, 2)
    if (
        needed > 1
        and len({review.reviewer or number for number, review in enumerate(reviews)}) < needed
    ):
        return False
    if first.side < 0:
        return bool(stated) and len(reviews) ** 2 > opposed
    # Praise that comes only with one or two stars may be sarcasm.
    is_meant = any(class_of_stars(voices[each.row].stars) >= 0 for each in stated)
    return is_meant and len(reviews) > opposed


def _chosen(ranked: list[Ranked], hidden: Container[str]) -> list[Reason]:
    if not ranked:
        return []
    reasons: list[Reason] = []
    taken: set[str] = set()
    lone: Counter[int] = Counter()
    of_service: list[Mention] = []
    # The wordings of one theme weigh the same, and then the most used comes first.
    for _, count, claim in sorted(ranked, key=lambda r: (-r.weight, -len(r.claim.mentions))):
        first = claim.mentions[0]
        roots = set(first.topic.split()) - {"and"}
        if claim.has_quality and first.tags & GENERAL and first.quality != ANY_VERDICT:
            roots.add(first.quality)  # "Friendly service" adds nothing to "friendly staff".
        roots |= {_theme(first)} - {""}
        if not taken.isdisjoint(roots) or (count == 1 and lone[first.row] >= MAX_LONE_REASONS):
            continue
        if first.side > 0 and first.tags & OF_SERVICE and _adds_little(first, of_service):
            continue
        if (reason := _worded(claim, count, taken)) and reason.phrase not in hidden:
            reasons.append(reason)
            taken |= {*roots, reason.quotation}
            lone[first.row] += count == 1
            of_service += [first] if first.tags & OF_SERVICE else []
            if len(reasons) == MAX_REASONS:
                break
    return reasons


def _adds_little(mention: Mention, of_service: Sequence[Mention]) -> bool:
    """A bare "helpful" is worth a line only where no phrase names the staff."""
    follows_a_fuller = _is_bare_quality(mention) and not all(map(_is_bare_quality, of_service))
    return len(of_service) >= MAX_OF_SERVICE or follows_a_fuller


def _worded(claim: Claim, count: int, quoted: Container[str]) -> Reason | None:
    """In its most usual words, with the clearest sentence that is not yet quoted."""
    has_one_sort = len({each.sort for each in claim.mentions}) == 1

    def words(mention: Mention) -> str:
        written = mention.phrase if claim.has_quality else mention.name
        # A count for every curry must not stand under the name of one.
        return " ".join((written if has_one_sort else written.replace(mention.sort, "", 1)).split())

    usable = [each for each in claim.mentions if each.is_stated]
    if usable[0].side < 0 and usable[0].tags & OF_SERVICE:
        usable = [each for each in usable if not each.is_near_a_name]  # Nobody is to be shamed.
    if not usable:
        return None
    phrase = words(usable[0])
    if len(usable) > 1:
        # People who name no sort give the natural heading: "salads", but "a Greek salad".
        uses = Counter(words(each) for each in claim.mentions if has_one_sort or not each.sort)
        phrase = words(max(usable, key=lambda m: (uses[words(m)], _is_plain_staff(m), m.clarity)))
        usable.sort(key=lambda each: -each.clarity - IN_ITS_WORDS * (words(each) == phrase))
    quotations = (quotation_of(each.text, each.begin, each.end) for each in usable)
    clearest = next(quotations)
    if clearest not in quoted:
        return Reason(phrase, count, clearest)
    # What several people say is worth showing even if its sentences are all in use.
    unused = next((each for each in quotations if each not in quoted), None)
    return Reason(phrase, count, unused or clearest) if unused or count > 1 else None


def _is_plain_staff(mention: Mention) -> bool:
    """Its first name reads best: "friendly staff" before "friendly people"."""
    return mention.tags & EVERYONE > 0 and mention.name == mention.topic


def _grouped(said: Iterable[Mention], key: Callable[[Mention], str]) -> dict[str, list[Mention]]:
    groups = defaultdict(list)
    for mention in said:
        groups[key(mention)].append(mention)
    return groups


def _count(said: Iterable[Mention]) -> int:
    return len({mention.row for mention in said})
