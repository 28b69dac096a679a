import json
import random
import unicodedata
from importlib.resources import files

import pytest

from indexer.text.folding import close_up, fold, loose_words, words_of

ANALYSIS = json.loads((files("es_mappings") / "places.json").read_bytes())["settings"]["analysis"]


def letters(*ranges):
    return [chr(each) for first, end in ranges for each in range(first, end) if chr(each).isalpha()]


# Latin-1, Extended-A, and the letters of Vietnamese, Romanian, Azerbaijani, Sami and West Africa.
LATIN = letters((0x41, 0x7B), (0xC0, 0x180), (0x1E00, 0x1E9A), (0x1EA0, 0x1EFA)) + list(
    "ªºơưȘșțȁȃǎǧǥƏəƐɛƆɔɓɗƙẞﬁ"
)
SPACED_SCRIPTS = {
    "latin": LATIN,
    "plain": "abcXYZ019øłđßæþØŁĐÆÞ",
    "full width": letters((0xFF21, 0xFF5B)),
    "greek": letters((0x386, 0x3CF)),
    "polytonic": letters((0x1F00, 0x1FB5)),
    "cyrillic": letters((0x400, 0x460)),
    "hebrew": [*letters((0x5D0, 0x5EB)), "שָׁ", "בּ", "צ׳"],
    "arabic": [*letters((0x621, 0x63B), (0x641, 0x64B)), "بَ", "لّ", "بـ", *"کیۀہپ٣۴"],
    "hindi": ["क", "का", "रि", "स्त", "में", "ज़", "\u095b", "हाँ", "५"],
    "korean": "한국식당",
}
JOINTS = ["", " ", " ", " - ", ", ", *"'’‘ʼ´`＇&＆+_.:-/()!·\u00ad"]


def random_texts(alphabets, seed):
    rng = random.Random(seed)
    return [
        "".join(
            "".join(rng.choices(alphabet, k=rng.randint(1, 5))) + rng.choice(JOINTS)
            for _ in range(4)
        )
        for alphabet in alphabets
        for _ in range(60)
    ]


@pytest.fixture(scope="module")
def engine_words(client, module_settings):
    """Each text's tokens by the analyser that neither stems nor cuts into prefixes."""
    index = f"{module_settings.name}-analysis"
    client.indices.create(index=index, settings={"analysis": ANALYSIS})

    def analyse(texts):
        text = " 00000000 ".join(texts)
        tokens = client.indices.analyze(index=index, analyzer="spelling", text=text)["tokens"]
        joined = " ".join(each["token"] for each in tokens)
        return [each.split() for each in joined.split("00000000")]

    yield analyse
    client.indices.delete(index=index)


def cut(words):
    return [word[: ANALYSIS["filter"]["prefix_length"]["length"]] for word in words]


@pytest.mark.parametrize("script", SPACED_SCRIPTS)
def test_the_fold_is_the_engines(engine_words, script):
    texts = random_texts([SPACED_SCRIPTS[script]], script)
    assert [cut(words_of(text)) for text in texts] == engine_words(texts)


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_every_latin_letter_folds_as_in_the_engine(engine_words, form):
    texts = [unicodedata.normalize(form, f"x{letter}y") for letter in LATIN]
    assert list(map(words_of, texts)) == engine_words(texts)


@pytest.mark.parametrize("script", ["greek", "polytonic", "cyrillic", "arabic", "hindi"])
def test_the_engine_folds_decomposed_letters_alike(engine_words, script):
    texts = [unicodedata.normalize("NFD", letter * 2) for letter in SPACED_SCRIPTS[script]]
    assert list(map(words_of, texts)) == engine_words(texts)


def test_unspaced_scripts_close_up_alike(engine_words):
    texts = random_texts(["東京寿司ラーメンすしﾗﾒﾝ", ["ｶﾞ", "ﾊﾟ", "ｽ"], "รานม", "น้ำไก่", "ນ້ຳໝາ"], 1)
    texts = [text[:12] for text in texts]  # the analyser cuts longer words
    assert list(map(close_up, texts)) == list(map("".join, engine_words(texts)))


def test_a_name_closes_up_as_it_is_typed_on_any_keyboard():
    assert close_up("Łódź Grill") == close_up("lodz grill") == "lodzgrill"
    assert fold("Ærø’s Smørrebrød&Øl") == "aeros smorrebrod and ol"


def test_decomposed_text_folds_as_composed_text():
    for text in random_texts(SPACED_SCRIPTS.values(), 2):
        assert fold(unicodedata.normalize("NFD", text)) == fold(text)


def test_two_spellings_are_compared_without_the_accents_of_any_script():
    assert loose_words("Καφές Ёлка") == loose_words("ΚΑΦΕΣ елка")
