import json

import pytest
from click.testing import CliRunner

from indexer.errors import InputError, RefusedError
from search_app.cli.sentiment import sentiment
from tests.support.opinions import INVENTED, opinions


def run(*arguments, stdin=None):
    result = CliRunner().invoke(sentiment, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def labelled(tmp_path):
    rows = zip(*opinions(60, INVENTED), strict=True)
    path = tmp_path / "reviews.txt"
    path.write_text("".join(f"{text}\t{int(side > 0)}\n" for text, side in rows))
    return path


@pytest.mark.parametrize("method", ["mdl", "paper"])
def test_a_trained_model_labels_standard_input(labelled, tmp_path, method):
    model = tmp_path / "model.json"
    assert "30 positive, 30 negative" in run("train", labelled, "-o", model, "--method", method)
    printed = run("label", "--model", model, "--json", "--explain", stdin="florpish\n\ngrundy\n")
    answers = [json.loads(line) for line in printed.splitlines()]
    assert [answer["sentiment"] for answer in answers] == ["positive", None, "negative"]
    assert answers[0]["reasons"][0]["items"] == ["florpish"]


def test_label_needs_no_model_and_prints_no_control_characters():
    printed = run("label", stdin="=Great \x1b[31mpie\n")
    assert printed.startswith("positive\t+")
    assert printed.endswith("\t“=Great pie”\n")


def test_train_never_overwrites_what_is_not_a_model(labelled, tmp_path):
    before = labelled.read_bytes()
    with pytest.raises(RefusedError):
        run("train", "-o", labelled)
    assert labelled.read_bytes() == before
    for _ in range(2):
        assert "lexicon alone" in run("train", "-o", tmp_path / "model.json")


@pytest.mark.parametrize("algorithm", ["krimp", "slim"])
def test_compress_reports_the_files_own_items(tmp_path, algorithm):
    (path := tmp_path / "a.dat").write_text("70 8 900 \r\n" * 20 + "\n5\n")
    summary = json.loads(run("compress", path, "--algorithm", algorithm, "--json"))
    assert [(code["items"], code["usage"]) for code in summary["code_table"]] == [
        ([8, 70, 900], 20),
        ([5], 1),
    ]
    assert f"Total size: {summary['total_bits']:.0f} bits" in run("compress", path)


def test_compress_names_the_line_that_is_not_fimi(tmp_path):
    (path := tmp_path / "a.dat").write_text("1 2\n3 milk\n")
    with pytest.raises(InputError, match="line 2: 'milk'"):
        run("compress", path)


def test_evaluate_gives_one_object_per_method(labelled):
    outcomes = {one["method"]: one for one in json.loads(run("evaluate", labelled, "--json"))}
    assert len(outcomes) == 7
    assert (outcomes["mdl"]["accuracy"], outcomes["majority"]["balanced_accuracy"]) == (1, 0.5)
    assert outcomes["paper"]["dissimilarity"] > 0


def test_evaluate_draws_the_papers_grid(labelled, tmp_path):
    printed = run("evaluate", labelled, "--method", "paper", "--full", "--plots", tmp_path / "out")
    assert printed.count("seen ") == 4 * 5 * 2
    assert [path.read_bytes()[1:4] for path in (tmp_path / "out").iterdir()] == [b"PNG"] * 2
