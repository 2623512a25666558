import json
from pathlib import Path

import httpx
import pytest

from app.cli.main import main
from benchmarks.service import running_service
from tests.analysis.runs import file, suite


@pytest.fixture(scope="module")
def url():
    with running_service() as service, httpx.Client(trust_env=False) as client:
        for seed in range(5):
            client.post(f"{service.url}/api/v1/runs?branch=main", content=file(suite(seed)))
        yield service.url


@pytest.fixture
def upload(url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("same").write_bytes(file(suite(7)))
    Path("slow").write_bytes(file(suite(8, slowed={3: 1.5})))
    Path("filtered").write_bytes(file(suite(9, size=10)))
    Path("unheard").write_bytes(file(suite(), executable="other"))
    return lambda words: main(["upload", "--url", url, "--no-git", *words.split()])


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("slow", 0),
        ("--gate same", 0),
        ("--gate slow", 1),
        ("--gate slow --threshold 60%", 0),
        ("--gate slow --where arg_1!=3 --value cpu_time", 0),
        ("--gate filtered", 1),
        ("--gate filtered --allow-missing", 0),
        ("--gate same --base-branch other", 3),
        ("--gate same --window 4", 3),
        ("--gate same unheard", 3),
        ("--gate unheard slow same", 1),
        ("--gate same absent", 2),
    ],
)
def test_the_exit_status_is_that_of_the_worst_run(upload, words, status):
    assert upload(words) == status


def test_the_report_is_printed_and_written(upload, capsys):
    upload("--gate slow --report gate.md")
    report = Path("gate.md").read_text()
    assert "| BM_work/3 | regressed |" in report
    assert capsys.readouterr().out.endswith(report)


def test_json_gives_the_run_and_its_gate_a_line_each(upload, capsys):
    upload("--gate slow --json")
    run, gate = map(json.loads, capsys.readouterr().out.splitlines())
    assert (gate["run_id"], gate["status"]) == (run["id"], "failed")


@pytest.mark.parametrize(
    "words",
    [
        "--threshold 9%",
        "--report x",
        "--gate --threshold 9",
        "--gate --window 0",
        "--gate --report same",
    ],
)
def test_a_bad_gate_flag_is_refused_before_anything_is_stored(upload, words, capsys):
    assert upload(f"same {words}") == 2
    assert capsys.readouterr().out == ""
