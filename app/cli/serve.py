"""`benchtable serve`: the HTTP service."""

import argparse

import uvicorn

from app.api.application import create_app
from app.settings import SettingsError, load_settings

USER_ERRORS = (SettingsError,)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address (default: %(default)s)")
    parser.add_argument("--port", type=_port, default=8000, help="default: %(default)s")


def run(arguments: argparse.Namespace) -> int:
    uvicorn.run(create_app(load_settings()), host=arguments.host, port=arguments.port)
    return 0


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**16:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)
