"""Small benchmark files with chosen numbers, and short ways to store and fetch them."""

import json

XORWOW = "device_generate<xorwow,default,uniform-uint>/manual_time"


def benchmark_file(times, **context):
    """`times` maps each name to its nanoseconds, or to its row's own fields."""
    rows = [
        {"name": name, "iterations": 1, "real_time": 1, "cpu_time": 1, "time_unit": "ns"}
        | (given if isinstance(given, dict) else {"real_time": given})
        for name, given in times.items()
    ]
    usual = {"date": "2026-01-01T00:00:00+00:00", "host_name": "box", "executable": "./bench"}
    return json.dumps({"context": usual | context, "benchmarks": rows}, indent=1).encode()


def day(number):
    return f"2026-03-{number:02}T00:00:00Z"


def upload(client, data, **metadata):
    response = client.post("/api/v1/runs", params=metadata, content=data)
    assert response.status_code == 201, response.text
    return response.json()


def history(client, **parameters):
    response = client.get("/api/v1/history", params={"format": "json"} | parameters)
    assert response.status_code == 200, response.text
    return response.json()


def column(rows, name):
    return [row[name] for row in rows]


def run_ids(client, **parameters):
    return column(client.get("/api/v1/runs", params=parameters).json()["items"], "id")
