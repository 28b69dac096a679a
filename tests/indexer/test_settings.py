from pathlib import Path

import pytest

from indexer.errors import InputError
from indexer.settings import Settings


def test_variables_fill_in_and_overrides_win(monkeypatch):
    monkeypatch.setenv("WORTHWALK_NAME", "porto")
    monkeypatch.setenv("WORTHWALK_HOME", "~/walks")
    monkeypatch.setenv("WORTHWALK_ENGINE_HEAP_MB", "2048")
    monkeypatch.setenv("WORTHWALK_ES_URL", "")
    settings = Settings.from_environment(name="milan", home=None)
    assert (settings.name, settings.home) == ("milan", Path.home() / "walks")
    assert (settings.engine_heap_mb, settings.es_url) == (2048, None)


@pytest.mark.parametrize(
    "name", ["", "..", "a/b", "Places", "a b", "a,b", "a*", "_all", "-a", "a.b", "a\n", "x" * 65]
)
def test_a_name_unfit_for_an_alias_or_a_folder_is_refused(name):
    with pytest.raises(InputError, match="data set's name"):
        Settings(name=name)


@pytest.mark.parametrize("heap", ["2g", "0", "-512", "1.5"])
def test_a_bad_heap_is_refused_by_name(monkeypatch, heap):
    monkeypatch.setenv("WORTHWALK_ENGINE_HEAP_MB", heap)
    with pytest.raises(InputError, match="WORTHWALK_ENGINE_HEAP_MB"):
        Settings.from_environment()


@pytest.mark.parametrize(
    "values",
    [
        {"es_url": "ann:s3cret@localhost:9200"},
        {"es_url": "ftp://ann:s3cret@localhost"},
        {"es_url": "https://ann:s3cret@localhost:99999"},
        {"es_url": "https://ann:12/s3cret@localhost"},
        {"es_url": "https://ann:s3cret#1@localhost"},
        {"es_url": "https://localhost?key=s3cret"},
        {"es_url": "https://ann:s3cret@[::1"},
        {"es_url": "https://s3cret@localhost"},
        {"es_url": "https://localhost", "es_password": "s3cret"},
        {"es_url": "https://localhost", "es_api_key": "ApiKey s3cret"},
        {"es_url": "https://ann:s3cret@localhost", "es_api_key": "s3cret"},
        {"es_url": "http://ann:s3cret@localhost", "es_ca_file": "ca.pem"},
    ],
)
def test_a_bad_cluster_setting_is_refused_without_repeating_the_secret(values):
    with pytest.raises(InputError, match="WORTHWALK_ES_") as refusal:
        Settings(**values)
    assert "s3cret" not in str(refusal.value)
    assert refusal.value.__context__ is None


def test_the_repr_holds_no_secret():
    assert "s3cret" not in repr(Settings(es_url="https://ann:s3cret@[::1]", es_password="s3cret"))
    assert "s3cret" not in repr(Settings(es_url="https://localhost/es/", es_api_key="s3cret"))


def test_a_contact_that_no_header_can_hold_is_refused():
    with pytest.raises(InputError, match="WORTHWALK_CONTACT"):
        Settings(contact="ann@example.org\r\nX: y")
