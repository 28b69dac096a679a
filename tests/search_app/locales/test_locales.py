"""The language files, and what a tag decides."""

import pytest

from indexer.errors import InputError
from search_app.locales.catalogues import BUILT_IN, PLACEHOLDER, catalogues
from search_app.locales.conventions import locale_of, preferred
from search_app.locales.saying import clocks, distance, say, speaking
from search_app.understanding.labels import label_of_time
from search_app.understanding.reading import When
from tests.support.templates import all_templates


def plain(text):
    """With ordinary spaces for those that do not break."""
    return " ".join(text.split())


@pytest.mark.parametrize("path", sorted(BUILT_IN.glob("*.toml")), ids=lambda path: path.stem)
def test_a_language_has_each_template_with_its_placeholders_and_no_other(path):
    words, templates = catalogues()[path.stem.lower()], set(all_templates())
    assert "Model-written" in path.read_text("utf-8").partition("\n")[0]
    assert words.keys() - templates == set()
    if path.stem != "en" and "-" not in path.stem:
        assert templates - words.keys() == set()
    for key, entry in words.items():
        text = entry if isinstance(entry, str) else entry["other"]
        assert set(PLACEHOLDER.findall(text)) == set(PLACEHOLDER.findall(key)), key


@pytest.mark.parametrize(
    ("tag", "near", "far", "hours"),
    [
        (None, "120 m", "2.4 km", "09:30-24:00"),
        ("en", "120 m", "2.4 km", "09:30-24:00"),
        ("en-US", "390 ft", "1.5 mi", "9:30 AM-12:00 AM"),
        ("en_gb", "130 yd", "1.5 mi", "09:30-24:00"),
        ("en-AU", "120 m", "2.4 km", "9:30 am-12:00 am"),
        ("de-AT", "120 m", "2,4 km", "09:30-24:00"),
        ("fr-FR", "120 m", "2.4 km", "09:30-24:00"),
        ("xx-YY", "120 m", "2.4 km", "09:30-24:00"),
    ],
)
def test_units_and_clocks_are_the_country_s(tag, near, far, hours):
    with speaking(locale_of(tag)):
        said = distance(120), distance(2400), clocks("09:30-24:00")
    assert tuple(map(plain, said)) == (near, far, hours)


@pytest.mark.parametrize(
    ("tags", "tag", "language"),
    [
        ([], "en", "en"),
        (["de-CH", "en"], "de-CH", "de"),
        (["fr-CH", "de-CH", "en"], "de-CH", "de"),
        (["fr-FR", "en-US", "de"], "fr-FR", "en"),
    ],
)
def test_the_first_language_with_a_file_is_taken(tags, tag, language):
    assert (preferred(tags).tag, preferred(tags).language) == (tag, language)


@pytest.mark.parametrize(
    ("tag", "when", "label"),
    [
        ("de", When("", "saturday", 420, 1439), "Samstag geöffnet"),
        ("de", When("", "3 may", 1080, 1080), "3. Mai 18:00 geöffnet"),
        ("en-US", When("", "3 may", 1080, 1080), "open May 3 6:00 PM"),
        ("en-GB", When("", "tomorrow", 0, 1439, throughout=True), "open tomorrow 24 hours"),
    ],
)
def test_a_time_that_was_asked_for_is_worded(tag, when, label):
    with speaking(locale_of(tag)):
        assert plain(label_of_time(when)) == label


def test_a_name_stays_text_and_keeps_its_direction_to_itself():
    assert say("near {place}", place="{place} \\1") == "near {place} \\1"
    assert say("near {place}", place="שוק 7") == "near \u2068שוק 7\u2069"


def test_an_operator_s_files_add_languages_and_overrule_single_entries(tmp_path):
    (tmp_path / "de-CH.toml").write_text('Street = "Strasse"', "utf-8")
    (tmp_path / "pl.toml").write_text(
        '"{count} steps" = { one = "krok", few = "{count} kroki", other = "{count} kroków" }',
        "utf-8",
    )
    with speaking(locale_of("de-CH", tmp_path)):
        assert (say("Street"), say("Place")) == ("Strasse", "Ort")
    with speaking(locale_of("pl-PL", tmp_path)):
        said = [say("{count} steps", count=count) for count in (1, 3, 5)]
        assert (*said, say("Place")) == ("krok", "3 kroki", "5 kroków", "Place")


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("french.toml", "", "named for its language"),
        ("fr.toml", "Place = ", "cannot be read"),
        ("fr.toml", "Place = 3", "must be a text"),
        ("fr.toml", '"{count} steps" = { one = "un pas" }', "plural forms"),
        ("fr.toml", '"via {street}" = "par {rue}"', "no placeholder {rue}"),
    ],
)
def test_a_faulty_file_is_named(tmp_path, name, content, complaint):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=f"{name}.*{complaint}"):
        catalogues(tmp_path)
