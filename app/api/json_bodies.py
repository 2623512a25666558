"""Routes whose body is a small JSON document."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders
from starlette.types import Message

_MAX_BYTES = 2**21


class JsonRoute(APIRoute):
    """Reads a declared body as JSON whatever its `Content-Type`, so that `curl -d` is enough."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def as_json(request: Request) -> Response:
            size = 0

            async def receive() -> Message:
                nonlocal size
                message = await request.receive()
                size += len(message.get("body", b""))
                if size > _MAX_BYTES:
                    raise HTTPException(413, f"the JSON body is larger than {_MAX_BYTES:,} bytes")
                return message

            MutableHeaders(scope=request.scope)["content-type"] = "application/json"
            return await handler(Request(request.scope, receive))

        return as_json if self.body_field else handler
