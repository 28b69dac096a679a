import time

from search_app.cli.progress import show_progress


def test_a_long_stage_tells_a_log_how_far_it_is(monkeypatch, capsys):
    def wait_for(line):
        deadline = time.monotonic() + 10
        while line not in capsys.readouterr().err:
            assert time.monotonic() < deadline
            time.sleep(0.01)

    monkeypatch.setattr("search_app.cli.progress.LOG_EVERY_S", 0.01)
    with show_progress("Indexing", 5_000) as advance:
        wait_for("Indexing: still working")
        advance(1_000)
        advance(500)
        wait_for("Indexing: 1,500 of 5,000")
