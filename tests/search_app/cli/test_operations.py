import json
from dataclasses import replace

import pytest

from indexer.demo import data_set
from indexer.errors import RefusedError
from search_app.cli.main import main
from tests.support.commands import environment_for, run_worthwalk
from tests.support.versions import live_version
from tests.support.worlds import index_world, place, stored_world


@pytest.fixture
def run(settings, monkeypatch, capsys, tmp_path):
    """Runs a command in this process. Returns its exit status, output and errors."""
    for variable, value in environment_for(settings).items():
        monkeypatch.setenv(variable, value)
    monkeypatch.chdir(tmp_path)

    def run(command):
        monkeypatch.setattr("sys.argv", ["worthwalk", *command.split()])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


def test_an_operators_day(run, tmp_path):
    (tmp_path / "a.csv").write_text("id,Venue,lat,lon\na,Anna,48.1,11.5\nx,Lost,,\n")
    (tmp_path / "b.csv").write_text("id,Venue,lat,lon\nb,Bert,48.2,11.5\n")
    (tmp_path / "said.csv").write_text("id,place_id,text\nr,a,Lovely\n")
    build = "index --places a.csv b.csv --column name=Venue"

    status, out, _ = run(build)
    assert status == 0
    assert "2 places and 0 reviews" in out
    assert "straight lines" in out
    assert "index-rejects.csv" in out
    status, out, err = run(f"{build} --json --quiet")
    assert (json.loads(out)["input"]["rejected"], err) == ({"no position": 1}, "")

    assert "Reviews: 1 added." in run("update --reviews said.csv")[1]
    assert json.loads(run("delete b --json")[1])["places"] == {"deleted": 1}
    assert [e["action"] for e in json.loads(run("journal list --json")[1])] == ["update", "delete"]
    assert "is back on generation" in run("rollback")[1]
    assert "1 place and 1 review" in run("export all.geojson")[1]
    assert "Cleared 1 entry.\nKept 1 take-down" in run("journal clear")[1]
    assert "Cleared 1 entry" in run("journal clear b")[1]
    found = json.loads(run("status --json")[1])
    assert (found["places"], found["reviews"], found["journal_entries"]) == (1, 1, 0)
    assert run("doctor")[0] == 0


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("index", 2, "Give places"),
        ("index --places missing.csv", 2, "missing.csv"),
        ("index --places a.csv --column name", 2, "OURS=THEIRS"),
        ("index --places a.csv --language klingon", 2, "language must be"),
        ("index --places a.csv --shards 0", 2, "shards must be"),
        ("index --places a.csv --streets a.csv --area Porto", 2, "not both"),
        ("index --places a.csv --rejects a.csv", 2, "overwrite"),
        ("index --places a.csv --dry-run --synonyms a.csv", 2, "line 1"),
        ("index --places a.csv --dry-run --sentiment-model a.csv", 2, "sentiment model"),
        ("index --places a.csv --dry-run --profiles a.csv", 2, "a.csv"),
        ("update --places a.csv", 3, "no data set"),
        ("status", 3, "no data set"),
        ("doctor", 1, "Repair: Run `worthwalk index`"),
    ],
)
def test_mistakes_have_a_status_and_a_sentence(run, tmp_path, command, status, message):
    (tmp_path / "a.csv").write_text("name,lat,lon\nAnna,48.1,11.5\n")
    code, out, err = run(command)
    assert code == status
    assert message in out + err


def test_a_log_gets_plain_lines(settings, tmp_path):
    (path := tmp_path / "a.csv").write_text("name,lat,lon\nAnna,48.1,11.5\n")
    done = run_worthwalk(settings, "index", "--places", path, "--json")
    assert json.loads(done.stdout)["places"] == 1
    assert all(line.endswith(" s") and line.isprintable() for line in done.stderr.splitlines())


def test_the_demo_is_built_once_and_never_over_a_users_data(client, settings, monkeypatch):
    index_world(settings, [place("mine")])
    monkeypatch.setattr(data_set, "DEMO_NAME", settings.name)
    with pytest.raises(RefusedError, match="leaves it alone"):
        data_set.prepare_demo(settings)

    monkeypatch.setattr(data_set, "DEMO_NAME", f"{settings.name}-demo")
    prepared = data_set.prepare_demo(settings)
    built = live_version(client, prepared)
    assert data_set.prepare_demo(settings) == prepared == replace(settings, name=data_set.DEMO_NAME)
    assert live_version(client, prepared) == built

    places, reviews = stored_world(client, prepared)
    assert {places[each.place_id].sample for each in reviews.values()} == {True}
    assert sum(not each.sample for each in places.values()) > 500
    assert set(stored_world(client, settings)[0]) == {"mine"}
