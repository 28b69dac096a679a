import random
import subprocess
import sys

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from indexer.errors import EngineError
from indexer.records import Review
from indexer.suggestions import encoding
from indexer.suggestions.part import SuggestionsPart
from indexer.suggestions.store import NO_ROW, Attractions
from indexer.suggestions.vectors.field import unit
from indexer.text.terms import stems_of
from tests.support.suggestions import rows, spot, stored


def terms_of(attractions, field, row):
    total = attractions.fields[field].total(rows(row))
    return {term for term, number in attractions.terms.items() if total[number]}


def themed_places(count=120, seed=0):
    """Place n is described in words of theme n % 4."""
    rng = random.Random(seed)
    texts = (" ".join(f"t{n % 4}w{rng.randrange(15)}" for _ in range(25)) for n in range(count))
    return [spot(f"p{n}", description=text) for n, text in enumerate(texts)]


def test_tfidf_and_lsi_cosines_agree_with_scikit_learn_and_an_exact_svd(tmp_path):
    places = themed_places()
    field = stored(tmp_path, places).fields["content"]
    matrix = TfidfVectorizer(analyzer=lambda text: stems_of(text, "english"))
    vectors = matrix.fit_transform([place.description for place in places]).toarray()
    reduced = unit(vectors @ np.linalg.svd(vectors).Vh[:20].T)
    everywhere, query = rows(*range(len(places))), field.total(rows(7))
    np.testing.assert_allclose(
        field.cosines(everywhere, query, "tfidf"), vectors @ vectors[7], atol=1e-5
    )
    np.testing.assert_allclose(
        field.cosines(everywhere, query, "lsi"), reduced @ reduced[7], atol=0.03
    )


def test_a_text_outside_every_topic_is_like_nothing_by_lsi(tmp_path):
    rng = random.Random(0)
    themes = [[f"t{n % 20}w{rng.randrange(2)}", f"t{n % 20}"] for n in range(600)]
    texts = [*map(" ".join, themes), *(f"lone{n}" for n in range(9))]
    places = [spot(f"p{n}", description=text) for n, text in enumerate(texts)]
    field = stored(tmp_path, places).fields["content"]
    cosines = field.cosines(rows(0, *range(600, 609)), field.total(rows(0)), "lsi")
    assert cosines[0] > 0.99 and not cosines[1:].any()


def test_lda_finds_planted_themes(tmp_path):
    field = stored(tmp_path, themed_places()).fields["content"]
    cosines = field.cosines(rows(*range(120)), field.total(rows(0, 4, 8, 12)), "lda")
    assert cosines[::4].mean() > 0.5
    assert np.delete(cosines, np.s_[::4]).max() < 0.1


def test_reviews_are_split_by_stars_or_else_by_label(tmp_path):
    reviews = [
        Review(id=word, place_id="a", text=word, stars=stars)
        for word, stars in {"five": 5, "three": 3, "two": 2, "warm": None, "cold": None}.items()
    ]
    place = spot("a", "Juniper", "cafe", other_names=("Yelp page",))
    labels = {"five": -1, "warm": 1, "cold": -1}
    attractions = stored(tmp_path, [place, spot("b", "Bare", "pub")], reviews, labels=labels)
    assert terms_of(attractions, "positive", 0) == {"five", "warm"}
    assert terms_of(attractions, "negative", 0) == {"two", "cold"}
    assert terms_of(attractions, "orititle", 0) == {"yelp", "page"}
    assert terms_of(attractions, "title", 0) == {"junip"}
    assert terms_of(attractions, "positive", 1) == {"pub"}


def test_content_summarises_the_description_or_else_the_reviews(tmp_path):
    text = "Fresh bread daily. Parking nearby. Bread ovens glow. Fresh bread smells."
    reviews = [Review(id=each, place_id=each, text=text, stars=5) for each in "ab"]
    attractions = stored(tmp_path, [spot("a"), spot("b", description="Old mill.")], reviews)
    assert terms_of(attractions, "content", 0) == {
        "fresh",
        "bread",
        "daili",
        "oven",
        "glow",
        "smell",
    }
    assert terms_of(attractions, "content", 1) == {"old", "mill"}


def test_batches_do_not_change_the_result(tmp_path, monkeypatch):
    whole = stored(tmp_path / "whole", themed_places(50))
    monkeypatch.setattr(encoding, "BATCH_PLACES", 7)
    parts = stored(tmp_path / "parts", themed_places(50))
    ours, theirs = (each.fields["content"] for each in (whole, parts))
    np.testing.assert_equal(
        [*ours.texts, ours.lsi, ours.lda], [*theirs.texts, theirs.lsi, theirs.lda]
    )


def test_past_the_limit_the_commonest_terms_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(encoding, "MAX_BUILT_TERMS", 1)
    attractions = stored(tmp_path, [spot("a", "Alder Pub"), spot("b", "Birch Pub")])
    assert terms_of(attractions, "title", 1) == {"pub"} == attractions.terms.keys()


@pytest.mark.parametrize("places", [[], [spot("a", "?")], [spot("a", "The Who"), spot("b", "&")]])
def test_places_without_a_single_term_are_stored(tmp_path, places):
    attractions = stored(tmp_path, places)
    assert attractions.slots_of([place.id for place in places] + ["x"]).tolist() == [
        *range(len(places)),
        -1,
    ]
    assert np.isfinite(attractions.appeal).all()


def test_an_update_changes_appends_and_vacates_and_leaves_the_old_files(tmp_path):
    places = [spot("a", "Alder", "pub"), spot("b", "Birch", "pub"), spot("c", "Cedar", "park")]
    before = stored(tmp_path / "before", places)
    part = SuggestionsPart()
    part.resume(before.folder, [0])
    changes = [spot("c", "Cedar", "sushi"), spot("d", "Dune", "sushi", rating=2.0)]
    after = stored(tmp_path / "after", changes, part=part, first_slot=2)
    assert after.slots_of(["a", "b", "c", "d"]).tolist() == [-1, 1, 2, 3]
    assert after.row_of_slot[0] == NO_ROW
    birch, cedar, dune = after.row_of_slot[1:]
    alike = after.fields["kind"].pair_cosines(rows(cedar), rows(birch, dune))[0]
    assert alike[0] == 0
    assert alike[1] > 0.5
    assert after.appeal[birch] == before.appeal[1]
    assert not after.is_offered[dune]
    assert terms_of(Attractions.load(before.folder), "kind", 2) == {"cedar", "park"}


def test_a_newer_format_is_refused(tmp_path):
    stored(tmp_path, [spot("a")])
    (tmp_path / "meta.json").write_text('{"version": 2}')
    with pytest.raises(EngineError, match="newer Worthwalk"):
        Attractions.load(tmp_path)


def test_updates_and_requests_do_not_import_scikit_learn(tmp_path):
    stored(tmp_path / "before", themed_places(8))
    script = """
import pathlib, sys
import search_app.suggestions.live
from indexer.suggestions.part import SuggestionsPart
from tests.support.suggestions import rows, spot, stored
folder, part = pathlib.Path(sys.argv[1]), SuggestionsPart()
part.resume(folder / "before", [])
after = stored(folder / "after", [spot("new", description="t0w1 t0w2")], part=part, first_slot=8)
field = after.fields["content"]
for method in "lsi", "lda":
    assert field.cosines(rows(8), field.total(rows(8)), method)[0] > 0.95
assert "sklearn" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
