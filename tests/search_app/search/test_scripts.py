"""Names in every script, typed with and without their marks, and in other letters."""

import pytest

from tests.support.searching import HERE, facts, found, opened
from tests.support.worlds import place

# A name, a nearer look-alike, and what people type for the first.
NAMES = [
    ("Ψαροταβέρνα Μπάμπης", "Ψαροταβέρνα Ελένη", "ΨΑΡΟΤΑΒΕΡΝΑ ΜΠΑΜΠΗΣ|μπαμπησ|babis|mpampis"),
    ("Ουζερί Λουλούδι", "Ουζερί Κύμα", "ouzeri louloudi"),
    ("Кафе Ёжик", "Кафе Волга", "кафе ежик|kafe ezhik|ezik"),
    ("Књижара Чаробњак", "Књижара Мост", "knjižara čarobnjak|knjizara carobnjak|charobnjak"),
    ("Poslastičarnica Šećer", "Poslastičarnica Med", "посластичарница шећер"),
    ("Їдальня Гуцулка", "Їдальня Схід", "hutsulka|гуцулка"),
    ("Starbucks", "Star Books", "старбакс"),
    ("مَخْبَز الإِيمَان", "مخبز الشام", "مخبز الايمان|ايمان|مخـــبز إيمان|makhbaz iman"),
    ("صيدلية زهرة", "صيدلية بدر", "صيدليه زهره|الزهرة|\ufeaf\ufeeb\ufeae\ufe93"),
    ("کبابی یزد ۲۴", "کبابی تبریز", "كبابي يزد|يزد 24|kababi yazd"),
    ("מַאֲפִיַּת שָׁלוֹם", "מאפית דוד", "מאפית שלום|shalom"),
    ("Işık Çiğköfte", "Ada Çiğköfte", "IŞIK ÇİĞKÖFTE|isik cigkofte"),
    ("Phở Đức Hạnh", "Phở Minh", "pho duc hanh"),
    ("ร้านข้าวมันไก่ประตูน้ำ", "ร้านข้าวแกง", "ข้าวมันไก่|ประตูน้ำ|ขาวมันไก"),
    ("ຮ້ານເຂົ້າປຽກວຽງຈັນ", "ຮ້ານກາເຟ", "ວຽງຈັນ"),
    ("ភោជនីយដ្ឋានអង្គរវត្ត", "ភោជនីយដ្ឋានខ្មែរ", "អង្គរ"),
    ("まるきゅうしょくどう", "まるや", "マルキュウ|しょくどう|marukyushokudo"),
    ("ラーメン一番", "ラーク", "らーめん|ﾗｰﾒﾝ|ramen"),
    ("한강식당", "한강약국", "식당|hangang sikdang|hangangsikdang"),
    ("北京烤鸭", "南京面馆", "烤鸭|beijing kaoya|bei jing"),
    ("ज़ायका मसाला", "ज़ायका घर", "जायका मसाला|masala"),
    ("Fifth Season", "Ninth Season", "5th season|5 season"),
]
ADDRESSES = [
    ("8 3rd Street", "3 8th Street", "third street|3 street"),
    ("1 Seventh Avenue", "1 Sixth Avenue", "7th avenue|7th ave|7 avenue"),
    ("9 West 42nd Road", "9 West 40th Road", "forty second road"),
    ("Lerchenstraße 4", "Finkenstraße 4", "lerchen straße 4|lerchen str"),
    ("Kölner Straße 2", "Bonner Straße 2", "kölnerstraße|koelnerstr. 2"),
    ("улица Пушкина 6", "улица Гоголя 6", "pushkina"),
]


def cases(table):
    return [(row, typed) for row, (*_, texts) in enumerate(table) for typed in texts.split("|")]


@pytest.fixture(scope="module")
def town(module_settings):
    places = []
    for row, (meant, other, _) in enumerate(NAMES):
        places += [place(f"n{row}", meant, north_m=400), place(f"x{row}", other, north_m=300)]
    for row, (meant, other, _) in enumerate(ADDRESSES):
        places.append(place(f"a{row}", "Quince", address=meant, east_m=400))
        places.append(place(f"y{row}", "Quince", address=other, east_m=300))
    with opened(module_settings, places) as worthwalk:
        yield worthwalk


@pytest.mark.parametrize(("row", "typed"), cases(NAMES))
def test_a_name_is_found(town, row, typed):
    assert found(town, typed)[:1] == [f"n{row}"]


@pytest.mark.parametrize(("row", "typed"), cases(NAMES))
def test_a_name_is_completed(town, row, typed):
    assert [each["id"] for each in facts(town.autocomplete(typed, **HERE))][:1] == [f"n{row}"]


@pytest.mark.parametrize(("row", "typed"), cases(ADDRESSES))
def test_the_street_tells_namesakes_apart(town, row, typed):
    assert found(town, f"quince {typed}")[0] == f"a{row}"


def test_latin_words_are_not_matched_by_their_sound(town):
    assert found(town, "storybookz") == []
