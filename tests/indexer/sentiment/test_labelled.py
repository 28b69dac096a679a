import pytest

from indexer.errors import InputError
from indexer.sentiment.label_values import Reading
from indexer.sentiment.labelled import read_labelled, read_texts


@pytest.fixture
def file(tmp_path):
    def write(content, name="reviews.csv"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return write


def column(file, header, values, **reading):
    rows = "".join(f"some words;{value}\n" for value in values)
    return read_labelled(file(f"Text;{header}\n{rows}"), Reading(**reading)).labels.tolist()


@pytest.mark.parametrize(
    ("header", "values", "labels"),
    [
        ("label", [1, 0], [1, -1]),
        ("label", [1, 0, -1], [1, 0, -1]),
        ("label", [1, 1], [1, 1]),
        ("Sentiment", ["Positive", "NEG", "neutral", ""], [1, -1, 0, 0]),
        ("Liked", ["TRUE", "FALSE"], [1, -1]),
        ("stars", [1, 2, 3, 4, 5, 0], [-1, -1, 0, 1, 1, 0]),
        ("stars", [1, 1], [-1, -1]),
        ("stars", [1, 2], [-1, -1]),
        ("rating", [0, 1], [-1, 1]),
        ("Rating", ["4,5", "1,5", "★★★★★", "2/10"], [1, -1, 1, -1]),
        ("score", [10, 8, 6, 4], [1, 1, 0, -1]),
        ("score", [95, 60, 30], [1, 0, -1]),
    ],
)
def test_labels_and_scales(file, header, values, labels):
    assert column(file, header, values) == labels


@pytest.mark.parametrize(
    "values", [[1, 2], [0, 1, 2], [0, 4], [0, 1, 5], [1, 2, 3], ["meh", "positive"]]
)
def test_ambiguous_labels_are_not_guessed(file, values):
    with pytest.raises(InputError, match=r"line \d.*--positive"):
        column(file, "label", values)


def test_options_settle_what_is_ambiguous(file):
    assert column(file, "label", [1, 2], positive=["2"]) == [-1, 1]
    assert column(file, "label", [0, 1, 2], positive=["2"], negative=["0"]) == [-1, 0, 1]
    assert column(file, "mood", [1, 2, 3], label_column="Mood", scale=3) == [-1, 0, 1]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ('Good, "hot" soup\t1\nCold soup\t0\n', "a.txt"),
        ('1\tGood, "hot" soup\n0\tCold soup\n', "a.tsv"),
        ('My export\n\nLABEL,Review\n1,"Good, ""hot"" soup"\n\n0,Cold soup\n', "a.csv"),
        ('{"text":"Good, \\"hot\\" soup","stars":5.0}\n{"text":"Cold soup","stars":1}\n', "a.json"),
    ],
)
def test_forms_of_file(file, content, name):
    rows = read_labelled(file(content, name))
    assert (rows.texts, rows.labels.tolist()) == (['Good, "hot" soup', "Cold soup"], [1, -1])
    assert [text for _, text in read_texts(file(content, name))] == rows.texts


def test_plain_text_has_a_review_on_every_line(file):
    lines = ['"Good, hot soup', "", "Review, please; thanks"]
    assert list(read_texts(file("\n".join(lines), "a.txt"))) == list(enumerate(lines, 1))


def test_a_large_file_is_sampled_throughout(file):
    rows = read_labelled(file("text,label\n" + "good,1\n" * 500 + "bad,0\n" * 500), limit=100)
    assert (rows.row_count, len(rows.texts)) == (1000, 100)
    assert 30 < rows.texts.count("bad") == (rows.labels < 0).sum() < 70


@pytest.mark.parametrize("content", ["name,stars\nCafe,5\n", "id,words,mood\n1,Good soup,up\n"])
def test_a_missing_text_column_is_named(file, content):
    with pytest.raises(InputError, match="no column for text"):
        read_labelled(file(content))
