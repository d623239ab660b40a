"""The page's own files. They hold nothing private, so they need no token."""

from pathlib import Path

from fastapi import APIRouter, Request, Response

_FOLDER = Path(__file__).parents[1] / "static"
# Not from `mimetypes`: the Windows registry often calls a script plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_PAGE_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
# A digest brings its own script. It runs with no network, and no way to the page or its token.
_VIEWER_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "
    "frame-ancestors 'self'; "
    "sandbox allow-scripts allow-downloads allow-modals allow-popups allow-popups-to-escape-sandbox"
)

FILES = {
    "/" if file.name == "index.html" else f"/static/{file.name}": file
    for file in _FOLDER.iterdir()
    if file.suffix in _TYPES
}


def page_routes() -> APIRouter:
    router = APIRouter(include_in_schema=False)
    contents = {path: file.read_bytes() for path, file in FILES.items()}

    async def page_file(request: Request) -> Response:
        file = FILES[path := request.scope["path"]]
        policy = _VIEWER_POLICY if file.name == "viewer.html" else _PAGE_POLICY
        headers = {"content-security-policy": policy}
        return Response(contents[path], headers=headers, media_type=_TYPES[file.suffix])

    for path in FILES:
        router.add_api_route(path, page_file, methods=["GET", "HEAD"])
    return router
