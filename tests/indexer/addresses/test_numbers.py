import pytest

from indexer.addresses.numbers import codes_of, number_code, numbers_between
from indexer.addresses.words import address_words


@pytest.mark.parametrize(
    ("mapped", "found", "not_found"),
    [
        ("12b", ["12 B", "No. 12-b"], ["12", "12a"]),
        ("12;14", ["12", "14", "12;14"], ["13", "1214"]),
        ("12 - 16", ["12", "14", "16", "12-16"], ["13", "18"]),
        ("3-6", ["3", "4", "5", "6"], ["7"]),
        ("7a-c", ["7a", "7b", "7c"], ["7", "7d"]),
        ("38/40", ["38", "40"], ["39"]),
        ("12/3", ["12/3", "12"], ["3", "123"]),
        ("37-12", ["37-12"], ["37", "12"]),
        ("1-99999", ["1-99999"], ["5"]),
    ],
)
def test_which_typed_numbers_a_mapped_one_answers_to(mapped, found, not_found):
    codes = codes_of(mapped)
    assert [
        each for each in found + not_found if number_code(address_words(each)) in codes
    ] == found


@pytest.mark.parametrize(
    ("first", "last", "rule", "between"),
    [
        ("2", "10", "even", [("4", 0.25), ("6", 0.5), ("8", 0.75)]),
        ("5", "1", "odd", [("3", 0.5)]),
        ("1", "3", "all", [("2", 0.5)]),
        ("10", "30", "10", [("20", 0.5)]),
        ("7", "7b", "alphabetic", [("7a", 0.5)]),
        ("1", "999999", "all", []),
        ("1", "9", "0", []),
        ("1", "9", "yes", []),
        ("one", "9", "odd", []),
    ],
)
def test_interpolation(first, last, rule, between):
    assert numbers_between(first, last, rule) == between
