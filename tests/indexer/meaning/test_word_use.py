"""What a build learns of words from the categories of the places that say them."""

from math import log

import pytest

from indexer.meaning.review_words import stems_of
from indexer.meaning.word_use import USUAL_FOCUS, UseCounter


def use_of(words, *places):
    counter = UseCounter()
    for count, categories, said in places:
        for _ in range(count):
            counter.add(set(said.split()), categories)
    return counter.use_of(stems_of(words), stems_of(counter.words))


def test_a_word_belongs_to_the_categories_that_say_it_beyond_chance():
    use = use_of(
        ["jukebox", "friend", "latte"],
        (20, ("pub",), "jukebox jukeboxes friend unlisted"),
        (20, ("cafe",), "latte friend"),
        (50, (), "jukebox"),
    )
    assert use.categories == ["pub", "cafe"]
    # Twenty pubs say it where ten would by chance, and two are added to each count.
    assert use.lifts[0].tolist() == pytest.approx([log(22 / 12), log(2 / 12)], abs=0.01)
    assert use.lifts[1].tolist() == [0, 0]
    assert use.focus[1] < USUAL_FOCUS < use.focus[0]


def test_a_rare_category_is_not_stored():
    use = use_of(["pint"], (3, ("pub",), "pint"), (2, ("pub", "quillfeather's own"), "pint"))
    assert use.categories == ["pub"]


@pytest.mark.parametrize("categories", [(), ("pub",)])
def test_words_of_unknown_use_favour_nothing(categories):
    use = use_of(["pint"], (3, categories, "pint")).with_unseen(2).of_rows([0, 2])
    assert use.lifts.shape == (2, len(categories))
    assert not use.lifts.any()
    assert use.focus[1] == pytest.approx(USUAL_FOCUS, abs=0.001)
