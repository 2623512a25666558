import time

from sqlalchemy import delete

from app.store import derivation, saving
from app.store.projects import save_patterns
from app.store.refreshing import outdated_runs, refresh_run
from app.store.schema import summaries
from parsers import Limits
from tests.store.files import benchmark_file, column, history, upload

FILE = benchmark_file({"copy/8": 3})


def test_a_new_release_derives_history_again_from_the_originals(service, monkeypatch):
    upload(service, FILE)
    expected = history(service)
    store = service.app.state.store
    with store.writing() as connection:
        connection.execute(delete(summaries))
    assert (history(service), outdated_runs(store)) == ([], [])
    monkeypatch.setattr(derivation, "_RELEASE", "next")
    deadline = time.monotonic() + 60
    with service:
        while outdated_runs(store) and time.monotonic() < deadline:
            time.sleep(0.02)
    assert history(service) == expected


def test_a_run_that_can_no_longer_be_read_keeps_its_history(client, monkeypatch):
    upload(client, FILE)
    store = client.app.state.store
    monkeypatch.setattr(derivation, "_RELEASE", "next")
    monkeypatch.setattr(store, "limits", Limits(max_input_bytes=10))
    assert "keeps its earlier history" in refresh_run(store, 1)[0]
    assert column(history(client), "real_time") == [3]


def test_patterns_saved_during_an_upload_still_reach_that_run(service, monkeypatch):
    pack = saving.pack

    def meanwhile(data):
        save_patterns(service.app.state.store, "default", [r"/(?P<width>\d+)"])
        return pack(data)

    monkeypatch.setattr(saving, "pack", meanwhile)
    upload(service, FILE)
    assert column(history(service), "width") == [8]
