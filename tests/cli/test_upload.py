import json
import os
import subprocess

import httpx
import pytest

from app.cli import checkout
from app.cli.main import main
from benchmarks.service import free_port, running_service
from tests.store.files import benchmark_file

COMMITTED = "2026-02-03T04:05:06+01:00"


@pytest.fixture(scope="module")
def url():
    with running_service(write_token="w-secret") as service:
        yield service.url


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    known = (*checkout.COMMIT_VARIABLES, *checkout.BRANCH_VARIABLES, *checkout.TARGET_VARIABLES)
    for name in (*known, "CI_COMMIT_TIMESTAMP", *(n for n in os.environ if n.startswith("GIT_"))):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("BENCHTABLE_WRITE_TOKEN", "w-secret")
    (tmp_path / "a.json").write_bytes(benchmark_file({tmp_path.name: 1}))


@pytest.fixture
def head(monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", COMMITTED)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    subprocess.run([*git, "init", "-qb", "topic"], check=True)
    subprocess.run([*git, "commit", "-qm", "first", "--allow-empty"], check=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


def uploaded(url, capsys, *flags):
    assert main(["upload", "a.json", "--json", "--url", url, *flags]) == 0
    run = json.loads(capsys.readouterr().out)
    return run["commit"], run["branch"], run["time"]


def test_commit_time_and_branch_come_from_git_unless_given(url, head, capsys):
    assert uploaded(url, capsys) == (head, "topic", "2026-02-03T03:05:06Z")
    assert uploaded(url, capsys, "--no-git") == (None, None, "2026-01-01T00:00:00Z")
    flags = ("--commit", "elsewhere", "--branch", "main")
    assert uploaded(url, capsys, *flags) == ("elsewhere", "main", "2026-01-01T00:00:00Z")


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, {}),
        ({"GITHUB_SHA": "a1", "GITHUB_REF_NAME": "main", "GITHUB_HEAD_REF": ""}, ["a1", "main"]),
        ({"GITHUB_SHA": "a1", "GITHUB_REF_NAME": "7/merge", "GITHUB_HEAD_REF": "x"}, ["a1", "x"]),
        (
            {"GITHUB_SHA": "a1", "GITHUB_HEAD_REF": "main", "GITHUB_BASE_REF": "main"},
            ["a1", "fork/main"],
        ),
        (
            {"CI_COMMIT_SHA": "b2", "CI_COMMIT_REF_NAME": "x", "CI_COMMIT_TIMESTAMP": COMMITTED},
            ["b2", "x", COMMITTED],
        ),
        ({"GIT_COMMIT": "c3", "GIT_BRANCH": "origin/release/1"}, ["c3", "release/1"]),
        ({"BUILD_SOURCEVERSION": "d4", "BUILD_SOURCEBRANCH": "refs/heads/a/b"}, ["d4", "a/b"]),
    ],
)
def test_ci_variables_stand_in_for_git(monkeypatch, variables, expected):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    found = checkout.checkout_metadata(None)
    assert found == dict(zip(("commit", "branch", "time"), expected, strict=False))


def test_a_bad_file_does_not_hold_back_the_others(url, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("BENCHTABLE_URL", f"{url}/")
    (tmp_path / "bad.json").write_text("hello")
    assert main(["upload", "bad.json", "absent.json", "a.json", "a.json", "--tag", "os:x"]) == 2
    said = capsys.readouterr()
    assert "bad.json: the input is in no known format" in said.err
    assert "absent.json: " in said.err
    stored, again = said.out.splitlines()
    assert again == stored.replace("a.json: stored", "a.json: already stored")
    assert tmp_path.name in httpx.get(stored.rpartition(" ")[2], trust_env=False).text


def test_a_wrong_token_or_address_is_explained(url, monkeypatch, capsys):
    monkeypatch.setattr("app.cli.client.RETRY_PAUSES_SECONDS", (0,))
    monkeypatch.setenv("BENCHTABLE_WRITE_TOKEN", "stale")
    for address, cause in [
        (url, "not the write token (BENCHTABLE_WRITE_TOKEN)"),
        (f"http://127.0.0.1:{free_port()}", "start benchtable serve"),
        ("localhost:8000", "must look like"),
    ]:
        assert main(["upload", "a.json", "--url", address]) == 2
        assert cause in capsys.readouterr().err


def test_a_flag_that_is_not_utf8_is_explained(url, capsys):
    assert main(["upload", "a.json", "--url", url, "--branch", os.fsdecode(b"caf\xe9")]) == 2
    assert "is not UTF-8" in capsys.readouterr().err


def test_an_upload_outlasts_a_short_outage(url, monkeypatch, capsys):
    monkeypatch.setattr("app.cli.client.RETRY_PAUSES_SECONDS", (0, 0))
    send, outage = httpx.HTTPTransport.handle_request, [httpx.Response(502), httpx.Response(503)]
    monkeypatch.setattr(
        httpx.HTTPTransport, "handle_request", lambda *both: outage.pop() if outage else send(*both)
    )
    assert uploaded(url, capsys, "--commit", "c")[0] == "c"
    assert not outage
