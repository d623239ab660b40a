"""Errors as JSON that names the field, with no traceback and nothing from the server's disk."""

import re
from typing import Any

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException as AnyHTTPException

from agritext.errors import InputError

UNEXPECTED = "Something went wrong in the service. Its log says where."

_RETRY_SECONDS = 5
_LONGEST_FIELD = 100
# Messages name a command's option. A form has a field for it, with `_` for `-`.
_OPTION = re.compile(r'--((?:[a-z]+-column)|sheet|encoding|synonyms|themes)\b( (?=[^\s]+$|"))?')


class Problem(BaseModel):
    error: str = Field(description="What was expected, what was found and what to do.")
    field: str | None = Field(description="The field or header to change, such as `questions[3]`.")


class Refusal(HTTPException):
    def __init__(self, status: int, message: str, field: str | None = None, **headers: str) -> None:
        super().__init__(status, message, {k.replace("_", "-"): v for k, v in headers.items()})
        self.field = field


def queue_is_full(what: str) -> Refusal:
    message = f"Too many {what} are waiting. Try again in a moment."
    return Refusal(503, message, retry_after=str(_RETRY_SECONDS))


def with_form_fields(message: str) -> str:
    """`--label-column Topic` becomes `label_column=Topic`."""
    return _OPTION.sub(lambda found: _field(found) + ("=" if found[2] else ""), message)


def field_named_in(message: str) -> str | None:
    return next(map(_field, _OPTION.finditer(message)), None)


def _field(option: re.Match[str]) -> str:
    return option[1].replace("-", "_")


def reply_to(error: AnyHTTPException) -> JSONResponse:
    problem = Problem(error=error.detail, field=getattr(error, "field", None))
    return JSONResponse(problem.model_dump(), error.status_code, error.headers)


def _invalid(error: dict[str, Any]) -> Refusal:
    where = "" if error["type"] == "json_invalid" else error["loc"][1:]
    steps = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in where)
    field = steps[1:_LONGEST_FIELD].encode(errors="replace").decode()
    if not field:
        advice = "expected a JSON object, sent with Content-Type: application/json."
        return Refusal(422, f"body: {advice}", "body")
    return Refusal(422, f"{field}: {error['msg']}.", field)


def reply_in_json(app: FastAPI) -> None:
    @app.exception_handler(AnyHTTPException)
    async def refused(request: Request, error: AnyHTTPException) -> JSONResponse:
        if error.status_code == 400:  # FastAPI could not parse it
            error = Refusal(400, f"body: {error.detail.rstrip('.')}.", "body")
        return reply_to(error)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        return reply_to(_invalid(error.errors()[0]))

    @app.exception_handler(InputError)
    async def bad_input(request: Request, error: InputError) -> JSONResponse:
        return reply_to(Refusal(422, str(error)))
