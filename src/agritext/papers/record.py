"""One paper, whatever file it came from."""

import hashlib
from dataclasses import dataclass, field, fields


@dataclass(frozen=True)
class Paper:
    id: str
    title: str | None = None
    abstract: str | None = None
    doi: str | None = None
    keywords: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    organizations: tuple[str, ...] = ()
    year: int | None = None
    journal: str | None = None  # or the book or proceedings that hold the paper
    classification: str | None = None
    type: str | None = None  # article, book, chapter, conference, thesis, report ...
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    url: str | None = None
    editors: tuple[str, ...] = ()
    publisher: str | None = None
    place: str | None = None  # of publication
    issn: str | None = None  # or ISBN
    pmid: str | None = None
    file: str | None = field(default=None, compare=False)


FIELDS = tuple(field.name for field in fields(Paper))
LIST_FIELDS = tuple(field.name for field in fields(Paper) if field.default == ())


def stable_id(title: str | None, abstract: str | None, doi: str | None = None) -> str:
    """An id that follows from the record alone, not from its file or its place there."""
    content = doi or f"{title or ''}\n{abstract or ''}"
    # The letter keeps spreadsheets from reading an id such as 12e45 as a number.
    return "p" + hashlib.sha256(content.casefold().encode()).hexdigest()[:12]
