import pytest

from indexer.sentiment.aspects import named
from indexer.sentiment.reading import read_opinions
from indexer.sentiment.training import train
from tests.support.opinions import INVENTED, opinions

MODEL = train([], [])
SIDES = {"+": "positive", "-": "negative", "=": "neutral", "~": "mixed"}


def aspects_of(text, model=MODEL):
    return named(read_opinions(model, [text]).aspects[0].tolist())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wonderful noodles but a rude waiter.", "+food -service"),
        ("Lovely decor and terrible coffee.", "+atmosphere -food"),
        ("Both food and service were excellent.", "+food +service"),
        ("The prices are high.", "-value"),
        ("The prices are not high.", "+value"),
        ("It isn't cheap.", "-value"),
        ("The noodles were oily, but we all had a really good evening.", "-food"),
        ("Small portions.", "-food"),
        ("The broth was not too salty.", "+food"),
        ("A little pricey, but worth it.", "~value"),
        ("We waited 40 minutes for our soup.", "-service -waiting"),
        ("The toilets were filthy.", "-atmosphere -cleanliness"),
        ("Superb ribs. Awful fries.", "~food"),
        ("The pasta was okay.", "=food"),
        ("I had the soup.", "=food"),
        ("I wish the staff were friendlier.", "-service"),
        ("The ramen used to be great.", "-food"),
        ("Great ramen, I wish I could have it daily.", "+food"),
        ("food is great service is terrible", "+food -service"),
        ("I had the soup. It was dreadful.", "-food"),
        ("The noodles are never greasy.", "+food"),
        ("The food, the staff and the decor were all awful.", "-food -service -atmosphere"),
        ("Our waiter could have been more attentive.", "-service"),
        ("Our waiter couldn't have been more attentive.", "+service"),
        ("I have never had such tender ribs.", "+food"),
        ("Can't wait to bring my kids, it is so kid friendly.", ""),
        ("", ""),
        ("Das Essen war lecker, aber die Bedienung unfreundlich.", "+food -service"),
        ("L'accueil est chaleureux, mais les prix sont élevés.", "+service -value"),
    ],
)
def test_each_aspect_takes_the_words_about_it(text, expected):
    assert aspects_of(text) == {each[1:]: SIDES[each[0]] for each in expected.split()}


def test_aspects_are_labelled_with_what_the_tables_have_learnt():
    model = train(*opinions(200, INVENTED))
    said = "The soup was florpish. The waiter was grundy."
    assert aspects_of(said, model) == {"food": "positive", "service": "negative"}
