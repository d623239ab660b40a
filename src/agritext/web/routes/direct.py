"""Routes for calls so short that FastAPI's general handling would take as long as the work."""

from collections.abc import Callable, Coroutine
from typing import Any, get_type_hints

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import ValidationError


class DirectRoute(APIRoute):
    """For an endpoint that takes a JSON `body` and its path's parts, and returns a `Response`."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        schema = get_type_hints(self.endpoint)["body"]

        async def handle(request: Request) -> Response:
            try:
                body = schema.model_validate_json(await request.body())
            except ValidationError as error:
                first = error.errors(include_url=False, include_input=False)[0]
                raise RequestValidationError([{**first, "loc": ("body", *first["loc"])}]) from None
            return await self.endpoint(body=body, **request.path_params)

        return handle
