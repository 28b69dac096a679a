"""Training the `mdl` method: patterns by SLIM, then code lengths by conditional MDL."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, sparse, special

from indexer.arrays import Array, starts_of
from indexer.sentiment.clauses import IS_PAIR, STOP, Clauses, Grammar, batches, item_keys
from indexer.sentiment.krimp.itemsets import Itemsets
from indexer.sentiment.krimp.slim import slim, spelling_matrix
from indexer.sentiment.mdl import Codebook, MdlModel, prior_model, tilted_model

MAX_NEW_ITEMS = 150_000
MAX_ITEM_CHARACTERS = 40
MAX_MINED_CLAUSES = 12_000  # of each class
MIN_PATTERN_SUPPORT, SLIM_GROWTH, SLIM_ROUNDS = 3, 0.05, 4
MAX_ROW_WEIGHT = 4  # classes count equally, but a handful of rows cannot stand for thousands

# How far training may move things from the prior: standard deviations, in bits.
CODE_SPREAD_BITS, CLASS_SPREAD_BITS, LEXICON_SCALE_SPREAD = 0.8, 0.6, 0.25
STOP_WORD_SPREAD, PATTERN_SPREAD = 0.5, 0.5  # as fractions of the first
_MAX_STEPS = 60


def fit_mdl(texts: Sequence[str], positive: Array, language: str) -> MdlModel:
    """Needs texts of both classes, in random order."""
    prior = prior_model(language)
    grammar = prior.codebook.grammar
    items, flags = _alphabet(prior, texts)
    singles = Codebook(grammar, items, Itemsets.of([]))
    by_class = [
        [texts[row] for row in np.flatnonzero(positive == side).tolist()] for side in (0, 1)
    ]
    book = Codebook(grammar, items, _shared_patterns(singles, by_class))
    shares, usages = encode_all(book, texts, positive)

    spelling = spelling_matrix(book.patterns, len(items))
    prior_margins = np.zeros(len(items))
    prior_margins[: len(prior.code_margins)] = prior.code_margins
    # A rated word may mean something else here, so it moves more freely than an unrated one.
    spreads = np.where(flags & STOP, STOP_WORD_SPREAD, 1) * (
        1 + np.abs(prior_margins).clip(0, 2) / 2
    )
    spreads *= _lopsidedness(usages @ spelling)
    pattern_spreads = PATTERN_SPREAD * _lopsidedness(usages)[len(items) :]
    # What training can move, a column each: an item, and so every pattern that holds it; a
    # pattern alone; all of the lexicon's praise; all of its blame.
    lexicon = np.column_stack([prior_margins.clip(min=0), prior_margins.clip(max=0)])
    levers = sparse.hstack(
        [
            spelling @ sparse.diags_array(CODE_SPREAD_BITS * spreads),
            sparse.diags_array(
                CODE_SPREAD_BITS * pattern_spreads,
                offsets=-len(items),
                shape=(len(book), len(book.patterns)),
            ),
            sparse.csr_array(spelling @ lexicon * LEXICON_SCALE_SPREAD),
        ],
        format="csr",
    )
    margins = spelling @ prior_margins
    moves, class_margin = _shortest_labels(shares @ levers, shares @ margins, positive)
    return tilted_model(language, book, usages, margins + levers @ moves, class_margin)


def encode_all(
    book: Codebook, texts: Sequence[str], positive: Array
) -> tuple[sparse.csr_array, Array]:
    """How much each code counts in each text, and each code's usage in each class."""
    codes, shares, lengths = [], [], []
    for run in batches(texts):
        encoding = book.encode(book.grammar.read(texts[run]))
        codes.append(encoding.by_text.items)
        shares.append(encoding.shares)
        lengths.append(encoding.by_text.lengths)
    covers = Itemsets(np.concatenate(codes), starts_of(np.concatenate(lengths)))
    sides = np.repeat(positive, covers.lengths)
    usages = [np.bincount(covers.items[sides == side], minlength=len(book)) for side in (0, 1)]
    cells = (np.concatenate(shares), covers.items, covers.starts)
    return sparse.csr_array(cells, shape=(len(texts), len(book))), np.array(usages)


def _alphabet(prior: MdlModel, texts: Sequence[str]) -> tuple[list[str], Array]:
    """The prior's items, then the texts' most frequent other ones. And the flags of each."""
    known = prior.codebook.items
    names = dict(zip(item_keys(known).tolist(), known, strict=True))
    flags: dict[int, int] = {}
    met, counts = [], []
    for run in batches(texts):
        clauses = prior.codebook.grammar.read(texts[run])
        keys, firsts, repeats = np.unique(clauses.keys, return_index=True, return_counts=True)
        met.append(keys)
        counts.append(repeats)
        for key, first in zip(keys.tolist(), firsts.tolist(), strict=True):
            if key not in flags:
                flags[key] = clauses.flags[first]
                names.setdefault(key, clauses.name(first))
    keys, places = np.unique(np.concatenate(met), return_inverse=True)
    frequent_first = keys[np.argsort(-np.bincount(places, np.concatenate(counts)), kind="stable")]
    new = frequent_first[~np.isin(frequent_first, item_keys(known))][:MAX_NEW_ITEMS].tolist()
    items = [*known, *(names[key] for key in new if len(names[key]) <= MAX_ITEM_CHARACTERS)]
    return items, np.array([flags.get(key, 0) for key in item_keys(items).tolist()])


def _shared_patterns(singles: Codebook, by_class: Sequence[Sequence[str]]) -> Itemsets:
    """The patterns that compress either class, in cover order: longest, then most used."""
    usages: dict[tuple[int, ...], int] = {}
    for texts in by_class:
        clauses = _first_clauses(singles.grammar, texts)
        transactions = singles.transactions(clauses)
        owners = transactions.owners
        mined = (clauses.flags & (STOP | IS_PAIR) == 0) & (transactions.items >= 0)
        mined &= owners < MAX_MINED_CLAUSES
        count = min(len(transactions), MAX_MINED_CLAUSES)
        table = slim(
            Itemsets.gather(owners[mined], transactions.items[mined], count),
            len(singles.items),
            min_support=MIN_PATTERN_SUPPORT,
            growth=SLIM_GROWTH,
            max_rounds=SLIM_ROUNDS,
        )
        for pattern, usage in zip(table.patterns, table.usages[table.item_count :], strict=True):
            usages[pattern] = usages.get(pattern, 0) + usage
    return Itemsets.of(sorted(usages, key=lambda items: (-len(items), -usages[items], items)))


def _first_clauses(grammar: Grammar, texts: Sequence[str]) -> Clauses:
    characters_per_clause = 60  # more than is usual, so that enough are read
    sizes = np.cumsum([len(text) for text in texts])
    enough = int(np.searchsorted(sizes, MAX_MINED_CLAUSES * characters_per_clause))
    return grammar.read(texts[: enough + 1])


def _lopsidedness(usages: Array) -> Array:
    """Near 0.3 for a code that both classes' tables give one length, and more as they differ.

    Scaling each code's freedom by this keeps what counting alone knows, as NBSVM does.
    """
    totals = usages.sum(axis=1, keepdims=True) + 1
    rates = usages * totals.mean() / totals + 1
    return np.asarray(0.3 + 0.7 * np.abs(np.log(rates[1] / rates[0])))


def _shortest_labels(
    effects: sparse.csr_array, margins: Array, positive: Array
) -> tuple[Array, float]:
    """The moves that encode the labels, and the moves themselves, in the fewest bits.

    That is logistic regression with a Gaussian prior centred on the lexicon.
    """
    counts = np.bincount(positive)
    weights = (min(len(positive) / 2, MAX_ROW_WEIGHT * counts.min()) / counts)[positive.astype(int)]
    signs = np.where(positive, 1, -1) * np.log(2)
    used = np.flatnonzero(np.bincount(effects.indices, minlength=effects.shape[1]))
    class_effect = np.full((len(positive), 1), CLASS_SPREAD_BITS)
    design = sparse.hstack([effects[:, used], sparse.csr_array(class_effect)], format="csr")
    # Steps are taken in units of equal curvature, which L-BFGS needs far fewer of.
    units = 1 / np.sqrt(1 + 0.03 * (design.power(2).T @ weights))

    def length(steps: Array) -> tuple[float, Array]:
        moves = steps * units
        odds = signs * (margins + design @ moves)
        slopes = -weights * signs * special.expit(-odds)
        nats = np.sum(weights * np.logaddexp(0, -odds)) + np.sum(moves**2) / 2
        return nats, (design.T @ slopes + moves) * units

    options = {"maxiter": _MAX_STEPS, "ftol": 1e-6}
    best = optimize.minimize(
        length, np.zeros(len(units)), jac=True, method="L-BFGS-B", options=options
    )
    moves = np.zeros(effects.shape[1])
    moves[used] = (best.x * units)[:-1]
    return moves, float(best.x[-1] * units[-1] * CLASS_SPREAD_BITS)
