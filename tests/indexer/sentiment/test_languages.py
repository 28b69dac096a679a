"""Model-written reviews that no stars come with."""

import pytest

from indexer.sentiment.mdl import MdlModel
from indexer.sentiment.training import train
from tests.support.opinions import opinions

PRAISE = [
    "Wir haben hier hervorragend gegessen und kommen gerne wieder.",
    "Sehr gut!",
    "Une très bonne adresse, on s'est régalés.",
    "Todo estaba buenísimo, sin duda volveremos.",
    "Abbiamo mangiato benissimo, personale gentile.",
    "Comida maravilhosa e atendimento muito simpático.",
    "Heerlijk gegeten en een gezellige sfeer.",
    "personnel tres agreable",
    "Schoene Zimmer, grosszuegiges Fruehstueck",
    "Que d'agréables souvenirs.",
    "Mecânico honesto, entregou o carro no prazo.",
    "Without a doubt the finest bagels.",
    "No doubt about it, a great pub.",
    "What's not to love?",
    "Their pie is never not delicious.",
    "There was nothing we didn't enjoy.",
    "I can't say I didn't love it.",
    "Terribly good scones.",
    "It won't break the bank.",
    "Nobody does it better.",
    "We wouldn't eat anywhere else.",
    "Didn't book no problem",
    "Not unpleasant.",
    "⭐⭐⭐⭐⭐",
    "💞💞",
    "🫶🏽",
]
BLAME = [
    "Das Essen war nicht gut und viel zu teuer.",
    "Je ne recommande pas, le service est très lent.",
    "La comida no estaba buena y tardaron mucho.",
    "Pizza bruciata e cameriere scortese, mai più.",
    "Não gostei, a comida estava fria.",
    "Het eten was niet lekker en de bediening traag.",
    "La sopa estaba un poco fría.",
    "Camarero poco amable.",
    "Without a doubt the worst bagels.",
    "I didn t enjoy it.",
    "🖕",
]


@pytest.mark.parametrize(
    "model", [train([], []), train(*opinions(100))], ids=["lexicon", "trained"]
)
def test_a_mixed_set_needs_no_option(model):
    labels = dict(zip(PRAISE + BLAME, model.label(PRAISE + BLAME)[0].tolist(), strict=True))
    assert labels == dict.fromkeys(PRAISE, 1) | dict.fromkeys(BLAME, -1)


def test_english_is_read_in_a_german_set():
    model = train([], [], language="german")
    assert model.label(["The soup was lovely.", "Die Suppe war kalt."])[0].tolist() == [1, -1]


def test_training_takes_the_language_of_most_reviews():
    texts = ["Das Essen war gut und sehr florpig.", "Das Essen war schlecht und sehr grundig."] * 40
    model = train(texts, [1, -1] * 40)
    assert model.language == "german"
    assert model.label(["florpig", "grundig"])[0].tolist() == [1, -1]


def test_reasons_for_a_foreign_review_add_up():
    model = train(*opinions(100))
    bits = sum(each.bits for each in model.explain(BLAME[0]))
    assert bits == pytest.approx(model.label(BLAME[:1])[1][0])


def test_a_file_that_does_not_say_that_it_defers_labels_everything_itself():
    contents = train([], []).contents()
    del contents["defers"]
    assert MdlModel.from_contents(contents).label(["Sehr gut!"])[0].tolist() == [0]
