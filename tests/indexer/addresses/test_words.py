import pytest

from indexer.addresses.words import address_words, keys_of


@pytest.mark.parametrize("typed", ["Triq Kbira", "Tr. il-Kbira", "triq il kbira"])
def test_a_maltese_street_needs_no_article(typed):
    assert keys_of(address_words(typed)).keys() & keys_of(address_words("Triq il-Kbira")).keys()
