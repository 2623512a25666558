"""The ASGI entry: `uvicorn app.asgi:app`."""

from app.api.application import create_app
from app.settings import load_settings

app = create_app(load_settings())
