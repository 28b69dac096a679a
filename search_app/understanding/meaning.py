"""From a need's vector to the kinds that serve it, and the words that reviews say it in. Pure."""

from collections.abc import Collection, Mapping
from itertools import compress

import numpy as np

from indexer.kinds.presets import Kind
from indexer.meaning.cosines import cosines
from indexer.meaning.encoder import Vectors
from indexer.meaning.purposes import Purposes
from indexer.meaning.qualities import sides_of_words
from search_app.dataset.meanings import Meanings

# Cosines. Nonsense is as near as the first to some kind, and a clear need as near as the second.
CHANCE, CERTAIN = 0.42, 0.58
RUNNER_UP = 0.08  # A kind this far behind the best has no claim.
LEAST_CONFIDENCE = 0.35
RELATED_WORDS = 24
UNRELATED, RELATED = 0.3, 0.45  # Unless some word is as near as the second, none counts.
# Among as few words as a map's descriptions have, the nearest are mostly there by chance.
FEW_WORDS, CLOSE = 2_000, 0.55
COMMON_WORDS = 30  # are all about as common
# The whole text is nearest to general words, such as "dining". Its own words find particular ones.
OWN_WORDS_SHARE = 0.3
FAR = 0.2  # Most words are further from the text, and are not compared with its words.
# Kinds are akin to a need in rings, each this much less like it than the one before.
RINGS, RING_WIDTH, LEAST_AKIN = 3, 0.05, 0.2
TOPIC_WORDS, AMONG_THE_COMMONEST, OFF_TOPIC = 10, 200, 0.1


def kinds_serving(
    likeness: Vectors, purposes: Purposes, held: Collection[Kind]
) -> dict[Kind, float]:
    """Each with a confidence of up to 1.

    Those that are not `held` compete too, so a town with no vet sends no sick dog to a doctor.
    """
    is_held = np.array([kind in held for kind in purposes.kinds])
    best = max(likeness.max() - RUNNER_UP, likeness.max(where=is_held, initial=0))
    is_served = is_held[likeness >= best].any()
    best = best if is_served else likeness.max()
    sureness = np.clip((best - CHANCE) / (CERTAIN - CHANCE), 0, 1)
    confidence = sureness * np.clip(1 - (best - likeness) / RUNNER_UP, 0, 1)
    likely = np.flatnonzero(confidence >= LEAST_CONFIDENCE)
    return {purposes.kinds[row]: float(confidence[row]) for row in likely}


def kinds_akin(likeness: Vectors, purposes: Purposes, held: Collection[Kind]) -> list[list[Kind]]:
    """The few kinds that have most to do with a need, and then ever more with them."""
    edges = (max(likeness.max() - RING_WIDTH * (ring + 1), LEAST_AKIN) for ring in range(RINGS))
    rings = (compress(purposes.kinds, likeness >= edge) for edge in edges)
    return [kinds for ring in rings if (kinds := [kind for kind in ring if kind in held])]


def topic_words(need: Vectors, meanings: Meanings) -> dict[str, float]:
    """Common words that reviews of such places have, with weights that add up to 1."""
    nearness = cosines(meanings.word_vectors[:AMONG_THE_COMMONEST], need) - OFF_TOPIC
    near = np.argsort(-nearness)[: min(TOPIC_WORDS, np.count_nonzero(nearness > 0))]
    return {meanings.words[row]: float(nearness[row] / nearness[near].sum()) for row in near}


def related_words(need: Vectors, own_words: Vectors, meanings: Meanings) -> dict[str, float]:
    """The nearest words of the reviews, the nearest first, with weights that add up to 1."""
    nearness = cosines(meanings.word_vectors, need)
    if len(own_words):
        rows = np.flatnonzero(nearness > FAR)
        vectors = meanings.word_vectors[rows]
        to_own = np.max([cosines(vectors, each) for each in own_words], axis=0)
        nearness[rows] += OWN_WORDS_SHARE * (to_own - nearness[rows])
    near = np.flatnonzero(nearness > (UNRELATED if len(nearness) > FEW_WORDS else CLOSE))
    near = near[np.argsort(-nearness[near])[:RELATED_WORDS]]
    if not len(near) or nearness[near[0]] < RELATED:
        return {}
    # The commonest words are listed first, so the logarithm of a row serves as an idf.
    weights = (nearness[near] - UNRELATED) * np.log(near + COMMON_WORDS) ** 2
    weights /= weights.sum()
    return {meanings.words[row]: float(each) for row, each in zip(near, weights, strict=True)}


def on_one_side(
    related: Mapping[str, float], asked: Collection[str]
) -> tuple[dict[str, float], dict[str, float]]:
    """The related words without their opposites, which the model puts close by.

    Words for a quality are given apart, as that quality, since they count only where vouched for.
    The side of an `asked` quality is known, and that of any other is its nearest word's.
    """
    words: dict[str, float] = {}
    qualities: dict[str, float] = {}
    wanted = dict.fromkeys(asked, True)
    for word, weight in related.items():
        quality, is_for = sides_of_words().get(word, ("", False))
        if quality and wanted.setdefault(quality, is_for) != is_for:
            continue
        if is_for:
            qualities[quality] = qualities.get(quality, 0) + weight
        else:
            words[word] = weight
    return words, qualities
