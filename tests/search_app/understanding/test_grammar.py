"""What the grammar reads in a text, with no engine."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.kinds.features import LANGUAGES
from search_app.understanding.grammar import read
from search_app.understanding.phrases import phrases
from search_app.understanding.reader import is_kind


def reading(text, language="en", **options):
    return read(text, (language, "en"), is_kind, **options)


def summary(text, language="en", **options):
    found = reading(text, language, **options)
    return " | ".join(
        [
            " or ".join(found.subjects),
            *(f"{each.relation} {each.name or 'here'}" for each in found.wheres),
            *([f"open {found.when.label}"] if found.when else []),
            *(f"{'not ' * w.is_refused}{w.about} {w.value}".strip() for w in found.wishes),
            *(f"{each.parameter} {each.value}" for each in found.settings),
        ]
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Where can I get a good coffee near the station?", "coffee | near station"),
        ("florist close to me", "florist | near here"),
        ("pizza at 12 Mill Street", "pizza | in 12 Mill Street"),
        ("petrol on the way to the airport", "petrol | towards airport"),
        ("bar near Castle Hill with wifi", "bar | near Castle Hill | feature wifi"),
        ("cafe near the zoo that is open", "cafe | near zoo | open now"),
        ("open pharmacy", "pharmacy | open now"),
        ("bakery tomorrow at 8", "bakery | open tomorrow 08:00"),
        ("dinner at 8", "dinner | open 20:00"),
        ("museum at 3 on Friday", "museum | open friday 15:00"),
        ("bar open until 2", "bar | open 01:59"),
        ("kiosk open after 10pm", "kiosk | open 22:00"),
        ("bakery open before 7", "bakery | open 06:59"),
        ("gym 24/7", "gym | open 24 hours"),
        ("late night food", "food | open 22:00-23:30"),
        ("Sunday brunch", "brunch | open sunday 07:00-23:59"),
        ("cheap sushi within 1.5 km", "sushi | price cheap | radius_m 1500.0"),
        ("atm within 1,000 m of the castle", "atm | near castle | radius_m 1000.0"),
        ("ten minutes by bike, a park", "park | max_minutes 10.0 | mode bike"),
        ("pub a 5 min walk away", "pub | max_minutes 5.0 | mode walk"),
        ("zoo within 9000 km", "zoo | radius_m 50000"),
        ("best rated ramen, 4.5+ stars", "ramen | min_rating 4.5 | sort rating"),
        ("not too expensive hotel", "hotel | price moderate"),
        ("hotel non troppo caro", "hotel | price moderate"),
        ("step-free cinema", "cinema | wheelchair yes"),
        ("cafe with wifi and toilets", "cafe | feature wifi | feature toilets"),
        ("hotel with a pool", "hotel | words pool"),
        ("book a hotel", "hotel"),
        ("order pizza", "pizza"),
        ("eat ice cream", "ice cream"),
        ("where to eat", "eat"),
        ("vegan pizza", "pizza | feature vegan"),
        ("free parking", "parking | feature free_of_charge"),
        ("pub without smoking", "pub | not feature smoking"),
        ("coffee, no chains", "coffee | not chain"),
        ("non-Italian restaurant", "restaurant | not words Italian"),
        ("restaurant not thai or greek", "restaurant | not words thai | not words greek"),
        ("thai, indian or a kebab", "thai or indian or kebab"),
        ("gym tomorrow 2-4pm", "gym | open tomorrow 14:00-16:00"),
        ("pool from 11 to 1 pm", "pool | open 11:00-13:00"),
        ("bar open from 6 to 8", "bar | open 18:00-20:00"),
        ("club 10pm-2am", "club | open 22:00-02:00"),
        ("shop open 8-22", "shop | open 08:00-22:00"),
        ("library between 9am and 5 on Friday", "library | open friday 09:00-17:00"),
        ("cafe at Mill Street 12-14", "cafe | in Mill Street 12-14"),
        ("zoo on May 3rd at 11", "zoo | open 3 may 11:00"),
        ("zoo open on the 29th of February", "zoo | open 29 february 07:00-23:59"),
        ("zoo on Christmas Eve", "zoo | open 24 december 07:00-23:59"),
        ("cafe near 4 July Square", "cafe | near 4 July Square"),
        ("lunch, nothing spanish", "lunch | not words spanish"),
        ("cafe that doesn't serve pizza", "cafe | not words pizza"),
        ("burger -wimpy", "burger | not words wimpy"),
        ("I don't want Burger Barn, where is a restaurant", "restaurant | not words Burger Barn"),
        ("dinner without meat", "dinner | feature vegetarian"),
        ("we are at the museum and need a toilet", "toilet | in museum"),
        ("Hi, do you know of a florist?", "florist"),
        ("what time does the florist close", "florist"),
        ("when is the museum open", "museum"),
        ("a beer with my colleagues", "beer"),
        ("any bars around", "bars | near here"),
        ("anything open after midnight", " | open 00:00"),
        ("hotel not in the centre", "hotel"),
        ("non-dairy milkshake", "milkshake | feature lactose_free"),
    ],
)
def test_english(text, expected):
    assert summary(text) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Wo gibt es eine Apotheke, die jetzt geöffnet ist?", "Apotheke | open now"),
        ("de", "Bäcker am Dom morgen um 7 Uhr", "Bäcker | in Dom | open tomorrow 07:00"),
        ("de", "Supermarkt ausser Aldi und Lidl", "Supermarkt | not words Aldi | not words Lidl"),
        ("de", "Kneipe geoeffnet, 5 Gehminuten", "Kneipe | open now | max_minutes 5.0 | mode walk"),
        (
            "fr",
            "bar ouvert demain à 20h30 près de l'église",
            "bar | near église | open tomorrow 20:30",
        ),
        ("de", "Zoo am 3. Oktober von 9 bis 12 Uhr", "Zoo | open 3 october 09:00-12:00"),
        ("de", "Kannst du mir ein Café am Dom empfehlen?", "Café | in Dom"),
        ("pt", "farmácia na 31 de Janeiro", "farmácia | in 31 de Janeiro"),
        ("es", "museo abierto de 10 a 14", "museo | open 10:00-14:00"),
        ("de", "Kneipe Freitagabend", "Kneipe | open friday 19:00-22:00"),
        ("de", "wo gibt es jetzt noch Brot", "Brot | open now"),
        ("de", "Öffnungszeiten Bibliothek", "Bibliothek"),
        ("fr", "pharmacie de garde", "pharmacie | open now"),
        ("fr", "pas de pizza, un restaurant", "restaurant | not words pizza"),
        ("pt", "farmácia no mercado", "farmácia | in mercado"),
        ("pt", "restaurant no pizza", "restaurant | not words pizza"),
        ("de", "morgen früh Bäcker", "Bäcker | open tomorrow 07:00"),
        ("it", "where can I get a pizza a Milano", "pizza | in Milano"),
        ("fr", "je cherche un hôtel pas cher", "hôtel | price moderate"),
        (
            "es",
            "farmacia abierta el domingo cerca de mí",
            "farmacia | near here | open sunday 07:00-23:59",
        ),
        (
            "it",
            "ristorante non cinese vicino al duomo",
            "ristorante | near duomo | not words cinese",
        ),
        (
            "pt",
            "padaria barata a 10 minutos a pé",
            "padaria | price cheap | max_minutes 10.0 | mode walk",
        ),
        ("nl", "bakker in de buurt van het station nu open", "bakker | near station | open now"),
    ],
)
def test_other_languages(language, text, expected):
    assert summary(text, language) == expected


def test_a_text_may_show_its_own_language():
    assert summary("pharmacie ouverte près de la gare") == "pharmacie | near gare | open now"
    assert summary("apotheek bij het station") == "apotheek | in station"


@pytest.mark.parametrize(
    "text",
    [
        *("breakfast", "bed and breakfast", "night club", "dog park", "hot dogs", "toilets"),
        *("open air cinema", "open learning", "morning after pill", "my dog is sick"),
        "I lost my credit card",
        *("Check-in", "H&M", "7-Eleven", "Studio 54", "Rosie's Diner", "7 stars", "寿司 नमस्ते"),
    ],
)
def test_these_are_left_whole(text):
    assert summary(text) == text


def test_a_portuguese_no_refuses_nothing_where_it_names_no_place():
    assert not reading("consulta no dentista", "pt", unknown_places=["dentista"]).wishes


def test_a_name_stays_whole_inside_a_sentence():
    assert summary("No Name Bar open now", name=(0, 11)) == "No Name Bar | open now"


def test_words_that_name_no_place_are_sought():
    assert summary("hole in my shoe", unknown_places=["my shoe"]) == "hole in my shoe"


@pytest.mark.parametrize("role", ["near", "in", "open", "now", "day", "minutes", "mode", "not"])
def test_every_language_has_the_main_roles(role):
    senses = (sense for some in phrases().senses.values() for sense in some)
    assert {each.language for each in senses if each.role == role} >= set(LANGUAGES)


ANY_PHRASE = st.deferred(lambda: st.sampled_from(sorted(phrases().senses)))
NUMBERS = st.sampled_from(["0", "7", "24", "99:99", "3h30", "1,5", "٣", "²", "9" * 40, "ten"])
PIECES = ANY_PHRASE | NUMBERS | st.sampled_from(["pizza", "not", "or", "at"]) | st.text(max_size=3)


@settings(max_examples=400)
@given(st.lists(PIECES, max_size=7), NUMBERS, st.sampled_from(LANGUAGES))
def test_any_text_is_read_and_a_plain_word_is_never_lost(pieces, number, language):
    text = " ".join(["quux", *pieces]).replace("#", number)
    assert reading(text, language).subjects[0].startswith("quux")
