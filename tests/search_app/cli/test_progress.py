from search_app.cli.progress import show_progress


def test_a_long_stage_tells_a_log_how_far_it_is(monkeypatch, capsys):
    with show_progress("Indexing", 5_000) as advance:
        advance(1_000)
        monkeypatch.setattr("search_app.cli.progress.LOG_EVERY_S", 0)
        advance(500)
    assert capsys.readouterr().err.splitlines()[:-1] == ["Indexing: 1,500 of 5,000"]
