import pytest

from indexer.errors import InputError
from search_app.evaluation import read_qrels, read_run


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "file.txt").write_bytes(text.encode())
        return tmp_path / "file.txt"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "7 0 a 1\n7 0 b 0\n",
        "\ufeff# graded on Monday\r\n\r\n7\t0\ta\t1\r\n  7  0  b  0\r\n7 0 a 1\r\n",
        "7,0,a,1\n7,0,b,0\n",
        "7, 0, a, 1\n7, 0, b, 0\n",
        "query-id\tcorpus-id\tscore\n7\ta\t1\n7\tb\t0\n",
        "Judgments\n\nRelevance;Topic;Doc ID\n1;7;a\n0;7;b\n",
    ],
)
def test_judgments_however_they_were_saved(saved, text):
    assert read_qrels(saved(text)) == {"7": {"a": 1, "b": 0}}


def test_scores_order_a_run_and_the_greater_id_wins_a_tie(saved):
    path = saved("7 Q0 a 1 -0.5 r\n7 Q0 b 2 -0.5 r\n7 Q0 c 3 1e1 r\n")
    assert read_run(path) == {"7": ["c", "b", "a"]}


def test_a_run_of_contextual_suggestions(saved):
    path = saved('{"id": 7, "runid": "r", "body": {"suggestions": ["b", "a"]}}\n')
    assert read_run(path) == {"7": ["b", "a"]}


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_qrels, "", "empty"),
        (read_qrels, "7 0 a 1\n7 0 b\n", "line 2: expected"),
        (read_qrels, "7 0 a 1\n7 0 a 0\n", "line 2: a has a second, different grade"),
        (read_qrels, "7 Q0 a 1 0.5 r\n", "line 1"),
        (read_run, "7 0 a 1\n", "line 1: expected"),
        (read_run, "7 Q0 a 1 1 r\n7 Q0 b 2 nan r\n", "line 2: the score must be"),
        (read_run, "qid;doc;score\n7;a;0,333\n7;b;1,234\n", "line 3: the score must be"),
        (read_run, '{"id": 7, "body": {"suggestions": 3}}\n', "list of ids"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(saved, read, text, message):
    with pytest.raises(InputError, match=message):
        read(saved(text))
