import pytest
from fastapi.testclient import TestClient

from app.api.application import create_app
from app.settings import Settings


@pytest.fixture
def make_client():
    """A client of a new service with the given settings."""
    return lambda **settings: TestClient(create_app(Settings(**settings)), "http://127.0.0.1")


@pytest.fixture
def client(make_client):
    return make_client()
