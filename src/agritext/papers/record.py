"""One paper, whatever file it came from."""

import hashlib
from dataclasses import dataclass


@dataclass(frozen=True)
class Paper:
    id: str
    title: str | None = None
    abstract: str | None = None
    doi: str | None = None


def stable_id(title: str | None, abstract: str | None, doi: str | None = None) -> str:
    """An id that follows from the record alone, not from its file or its place there."""
    content = doi or f"{title or ''}\n{abstract or ''}"
    # The letter keeps spreadsheets from reading an id such as 12e45 as a number.
    return "p" + hashlib.sha256(content.casefold().encode()).hexdigest()[:12]
