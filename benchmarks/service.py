"""A real `benchtable serve` process on loopback, for the benchmarks and the tests."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx

_START_SECONDS = 90


class Service(NamedTuple):
    url: str
    process: subprocess.Popen[bytes]

    def memory_bytes(self, field: str) -> int:
        """Linux only: `VmRSS` is the resident memory now, and `VmHWM` its peak."""
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return 1024 * next(int(line.split()[1]) for line in lines if line.startswith(field))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def running_service(**settings: object) -> Iterator[Service]:
    """Start the service with these settings and no others, on an empty database by default."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        chosen = {"database_url": f"sqlite:///{folder}/benchtable.db"} | settings
        environment = {k: v for k, v in os.environ.items() if not k.startswith("BENCHTABLE_")}
        environment |= {f"BENCHTABLE_{name.upper()}": str(value) for name, value in chosen.items()}
        command = [sys.executable, "-m", "app.cli", "serve", "--port", str(port)]
        with subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process:
            try:
                if not _comes_up(url, process):
                    log.seek(0)
                    raise RuntimeError(f"the service did not start:\n{log.read().decode()}")
                yield Service(url, process)
            finally:
                process.terminate()


def _comes_up(url: str, process: subprocess.Popen[bytes]) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    with httpx.Client(trust_env=False) as client:
        while process.poll() is None and time.monotonic() < deadline:
            try:
                client.get(f"{url}/healthz")
            except httpx.TransportError:
                time.sleep(0.1)
            else:
                return True
    return False
