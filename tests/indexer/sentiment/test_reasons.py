import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.errors import InputError
from indexer.records import Place, Review
from indexer.sentiment.hidden import HiddenPhrases
from indexer.sentiment.quotations import MAX_QUOTATION_CHARACTERS
from indexer.sentiment.reading import read_opinions
from indexer.sentiment.reasons import Reason, reasons_of
from indexer.sentiment.training import train
from tests.support.opinions import opinions

MODEL = train([], [])
PLACE = Place(id="", name="", lat=0, lon=0, categories=("pizza",))


def reviews(*texts, **fields):
    return [Review(id="", place_id="", text=text, **fields) for text in texts]


def found_in(written, model=MODEL, hidden=()):
    mentions = read_opinions(model, [each.text for each in written], phrases=True).mentions
    return reasons_of(PLACE, written, mentions, hidden)


def phrases(written, **options):
    return [[(each.phrase, each.count) for each in side] for side in found_in(written, **options)]


def test_variants_are_merged_counted_by_review_and_quoted():
    praise, complaints = found_in(
        reviews(
            "We came by bike. Friendly staff! Friendly staff, I say.",
            "The staff were really friendly, and the dumplings are wonderful.",
            "I love the dumplings. Such welcoming employees.",
            "A perfect dumpling. The rice was not very fresh. We left.",
        )
    )
    assert [(each.phrase, each.count) for each in praise] == [
        ("dumplings", 3),
        ("friendly staff", 3),
    ]
    assert complaints == [Reason("rice was not very fresh", 1, "The rice was not very fresh.")]


def test_what_sets_a_place_apart_comes_before_what_its_kind_has():
    said = ["Great food and great service. The pizza is good."] * 5 + ["Lovely green curry."] * 3
    assert phrases(reviews(*said)) == [[("green curry", 3), ("pizza", 5)], []]


def test_a_count_for_every_curry_is_not_put_under_one():
    said = reviews("Lovely green curry.", "The red curry is great.", "Best duck curry.")
    assert phrases(said)[0] == [("curry", 3)]


def test_every_wording_of_a_theme_is_counted():
    said = ["Friendly staff.", "Such friendly staff!", "Everyone is so friendly."]
    said += ["Friendly owner.", "Overpriced.", "The prices are steep.", "A bit pricey."]
    assert phrases(reviews(*said)) == [[("friendly staff", 4)], [("overpriced", 3)]]


def test_praise_in_the_next_clause_is_counted():
    said = ["Lovely laksa.", "I had the laksa. It was superb.", "We got laksa, which was tasty."]
    assert phrases(reviews(*said, "I had the laksa.", "Superb!"))[0] == [("laksa", 3)]


def test_a_trade_with_no_listed_topic_is_praised_for_its_manner():
    said = reviews("Very professional.", "Fixed our roof, and so professional.")
    assert phrases(said)[0] == [("professional", 2)]


@pytest.mark.parametrize("text", ["The best Waffle Barn in town.", "Dr Bacon is wonderful."])
def test_a_name_is_no_dish(text):
    place = Place(id="", name="Waffle Barn", lat=0, lon=0)
    mentions = read_opinions(MODEL, [text], phrases=True).mentions
    assert any(mentions)
    assert reasons_of(place, reviews(text), mentions) == ([], [])


def test_an_unlisted_dish_needs_two_people():
    assert phrases(reviews("The khao soi was superb.")) == [[], []]
    assert phrases(reviews("The khao soi was superb.", "Try the khao soi!"))[0] == [("khao soi", 2)]


@pytest.mark.parametrize(
    "text",
    [
        "Great place! Will be back.",
        "Obviously awful. Not sure why.",
        "They had no oat milk, no problem.",
        "I have had better service at a petrol station.",
        "I was afraid of rude staff if we came late.",
        "Never a stale bagel.",
        "Is the coffee terrible?",
        "The glaze on the ribs was a surprise.",
        "We had a small pizza and cold noodles.",
        "We ordered the fatty brisket.",
        "I love the limited menu.",
        "I like the tiny tables.",
        "There are less crowded bars.",
        "An expensive divorce brought me here.",
        "They made a tiny pancake for our toddler.",
        "Average at best red wine aside.",
        "Some food is small.",
        "Horrible receptionist.",
        "Marjorie was rude.",
        "Ginger was awful. Rude Brenda!",
        "Our waitress Marjorie was rude. The rude waitress was called Marjorie.",
    ],
)
def test_these_make_no_complaint(text):
    assert phrases(reviews(text, text + " ", stars=1))[1] == []


@pytest.mark.parametrize(
    "charge",
    ["I got food poisoning.", "We saw rats.", "Rancid bacon.", "The chicken was also undercooked."],
)
def test_a_grave_charge_from_one_person_heads_nothing(charge):
    assert phrases(reviews(charge, f"{charge} Again!", reviewer="same"))[1] == []


def test_a_grave_charge_that_two_people_make_is_shown():
    said = reviews("I got food poisoning.", "Food poisoning for us all.")
    assert phrases(said)[1] == [("food poisoning", 2)]


@pytest.mark.parametrize(
    "text", ["I love buffets.", "Wanna try their waffles.", "The staff are very clean."]
)
def test_these_make_no_praise(text):
    assert phrases(reviews(text, text + " ", stars=4))[0] == []


def test_stars_overrule_sarcasm():
    sarcastic = reviews("What delicious soup, ha.", stars=1)
    assert found_in(sarcastic) == ([], [])
    assert found_in(sarcastic + reviews("A lovely day out with soup.", stars=5)) == ([], [])


def test_a_fault_that_a_happy_reviewer_excuses_needs_another_voice():
    excused = reviews("A little crowded, but so much fun.", stars=5)
    assert phrases(excused)[1] == []
    assert phrases(excused + reviews("Too crowded."))[1] == [("crowded", 2)]


def test_the_staff_do_not_fill_the_list():
    said = "Friendly staff. They are helpful and so professional. Quick service. Polite waiters."
    assert phrases(reviews(said, said + " "))[0] == [("friendly staff", 2), ("quick service", 2)]


def test_the_quotation_is_a_sentence_with_no_reservation():
    grudging = "I enjoyed my burger, though the bun was stale and the table dirty."
    praise, _ = found_in(reviews(grudging, "I enjoyed my burger.", "Great burgers."))
    assert praise[0] == Reason("burger", 3, "I enjoyed my burger.")


def test_a_lone_voice_is_not_heard_against_others_or_among_many():
    lone = "The noodles were awful."
    assert phrases(reviews(*["The noodles were great."] * 3, lone)) == [[("noodles", 3)], []]
    assert phrases(reviews(*["Fine."] * 20, lone)) == [[], []]
    assert phrases(reviews(*["Fine."] * 20) + reviews(lone, lone, reviewer="same")) == [[], []]


def test_recent_praise_comes_first():
    written = reviews(*["Great waffles."] * 3, date="2012-01-01")
    written += reviews(*["Great bagels."] * 2, date="2024-01-01")
    assert phrases(written)[0] == [("bagels", 2), ("waffles", 3)]


def test_other_languages_have_reasons():
    said = reviews("Das Schnitzel war sehr lecker.", "Leckeres Schnitzel, unfreundliche Bedienung.")
    assert phrases(said) == [[("schnitzel", 2)], [("unfreundliche bedienung", 1)]]
    texts = ["味道很好，送得很快", "太难吃了，送得太慢", "味道很好。", "太难吃了。"] * 20
    praise, complaints = found_in(reviews(*texts), train(texts, [1, -1] * 40))
    assert (praise[0].phrase, complaints[0].phrase) == ("味道很好", "太难吃了")


def test_the_papers_model_gives_reasons_too():
    model = train(*opinions(100), method="paper")
    assert phrases(reviews("The pie was delicious."), model=model) == [[("pie", 1)], []]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_hidden_phrase_is_hidden_in_any_wording(tmp_path, encoding):
    (path := tmp_path / "hidden.txt").write_text(
        "# Asked for\r\n\r\nRude Waiters\r\nawful service", encoding
    )
    said = reviews("The waitress was rude.", "Poor service.", "Stale bread.")
    assert phrases(said, hidden=HiddenPhrases(path))[1] == [("stale bread", 1)]


def test_hidden_phrases_in_an_unknown_encoding_are_refused(tmp_path):
    (path := tmp_path / "hidden.txt").write_text("café", "cp1252")
    with pytest.raises(InputError, match="not UTF-8"):
        HiddenPhrases(path)


@pytest.mark.parametrize("padding", ["and then some more ", "x", "长"])
def test_a_quotation_is_short_and_holds_its_phrase(padding):
    (reason,), _ = found_in(reviews(f"{padding * 200}, crispy waffles, {padding * 200}"))
    assert len(reason.quotation) <= MAX_QUOTATION_CHARACTERS
    assert reason.phrase in reason.quotation


WORDS = ["tasty", "stale", "pie", "tea", "not", "the", "was", "great", "and", ".", ",", "😍", "长"]
texts = st.lists(st.sampled_from([*WORDS, "hot", "dog", "cozy"])).map(" ".join)


@settings(deadline=None, derandomize=True)
@given(st.lists(texts, max_size=6))
def test_reviews_do_not_affect_each_other(written):
    def seen(read, row):
        return read.aspects[row].tolist(), [(m.side, m.phrase) for m in read.mentions[row]]

    together = read_opinions(MODEL, written, phrases=True)
    for row, text in enumerate(written):
        assert seen(together, row) == seen(read_opinions(MODEL, [text], phrases=True), 0)
