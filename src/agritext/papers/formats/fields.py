"""From the values that a format's reader found to a clean paper. Every format ends here."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from agritext.files.limits import ABSTRACT_CHARACTERS, check_length
from agritext.files.source import Source
from agritext.papers.cleaning import is_placeholder, strip_markup
from agritext.papers.record import LIST_FIELDS, Paper, stable_id

logger = logging.getLogger(__name__)

# The values for each of a paper's fields, as they stand in the file; no list is empty.
# Beside the fields there may be `last_page`, and `links` that could hold a DOI.
Fields = dict[str, list[str]]
Records = Iterator[tuple[int, Fields]]  # each with its line


class Format(NamedTuple):
    signature: re.Pattern[str]  # what its first record starts with
    read: Callable[[Source], Records]


_BLANK = vars(Paper(""))
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_DOI_LINK = re.compile(rf"(?:^|doi\.org/|doi: ?)({_DOI.pattern})", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(?:1[4-9]|20)\d\d")
_PAGE_DASH = re.compile(r" ?[-‐–—][-‐–— ]*")
# Not between digits: OsHKT1;5 is one gene.
_SEMICOLON = re.compile(r"；|(?<!\d);|;(?!\d)")
_NO_ITEM = frozenset(("", "n/a", "N/A", "[No author name available]", "[Anonymous]"))
# The first that fits: a "Book Section" is no book, and a "Conference Paper" no article.
_TYPES = {
    "chapter": r"chap|section|inbook|incollection|book part",
    "conference": r"conf|proceeding|cpaper|会议",
    "thesis": r"thes|dissertation|学位|硕士|博士",
    "news": r"newspaper|^news$|报纸",
    "preprint": r"preprint|unpb|unpublished|manuscript",
    "article": r"jour|article|review|^j$|jfull|mgzn|letter|editorial|^note$|survey|paper$|期刊",
    "book": r"book|^b$|图书",
    "report": r"report|rprt|brief|报告",
    "dataset": r"^data",
    "patent": r"^pat(?:ent)?$|^p$|专利",
    "web": r"^elec|web|online|blog",
}


def make_paper(fields: Fields, file: str | None, place: str, number: int) -> Paper:
    """`place` and `number` say where the record is in `file`, as in "line" 7."""
    values: dict[str, Any] = _BLANK.copy()
    values["file"] = file
    for name, found in fields.items():
        if name in _READERS:
            values[name] = _READERS[name](found)
        else:
            values[name] = strip_markup(found[0]) or None

    for name in ("title", "abstract"):
        if values[name] and len(values[name]) > ABSTRACT_CHARACTERS:
            check_length(values[name], ABSTRACT_CHARACTERS, f"{file}, {place} {number}")
    if not values["id"]:
        values["id"] = stable_id(values["title"], values["abstract"], values["doi"])
    links = values.pop("links", None)
    if not values["doi"]:
        values["doi"] = links or _linked_doi(fields.get("url", ()))
    last_page = values.pop("last_page", None)
    if last_page and values["pages"] and "-" not in values["pages"]:
        values["pages"] = _pages([f"{values['pages']}-{last_page}"])

    # A frozen dataclass sets its fields one call at a time, a tenth of the time for a record.
    paper = object.__new__(Paper)
    object.__setattr__(paper, "__dict__", values)
    return paper


def report_unreadable(source: Source, number: int, reason: str, place: str = "line") -> None:
    logger.warning("%s, %s %d: a record is left out: %s.", source.name, place, number, reason)


def split_at_semicolons(values: Iterable[str]) -> list[str]:
    """Markup goes first, as `&amp;` ends in a semicolon too."""
    return [item for value in values for item in _SEMICOLON.split(strip_markup(value))]


def filled(**candidates: Iterable[str | None]) -> Fields:
    """Fields from values of which any may be missing."""
    found = {name: [v for v in values if v and v.strip()] for name, values in candidates.items()}
    return {name: values for name, values in found.items() if values}


def _items(values: list[str], split: bool = True) -> list[str]:
    joined = " ".join(values)
    if split and (";" in joined or "；" in joined):
        values = [item.strip() for item in split_at_semicolons(values)]
    elif strip_markup(joined) != joined:  # one call settles it for a clean list
        values = list(map(strip_markup, values))
    return values if _NO_ITEM.isdisjoint(values) else [v for v in values if v not in _NO_ITEM]


def _abstract(parts: list[str]) -> str | None:
    text = strip_markup(parts[0] if len(parts) == 1 else " ".join(dict.fromkeys(parts)))
    return None if is_placeholder(text) else text


def _doi(values: list[str]) -> str | None:
    found = _DOI.search(" ".join(values))
    return found[0] if found else None


def _linked_doi(links: Iterable[str]) -> str | None:
    return next((found[1] for link in links if (found := _DOI_LINK.search(link.strip()))), None)


def _url(values: list[str]) -> str | None:
    """EndNote's `<Go to ISI>://...` opens nowhere else."""
    urls = map(strip_markup, values)
    return next((url for url in urls if url and not url.startswith("<Go to")), None)


def _year(values: list[str]) -> int | None:
    found = _YEAR.search(" ".join(values))
    return int(found[0]) if found else None


def _pages(values: list[str]) -> str | None:
    text = strip_markup(values[0])
    return text if text.isalnum() else _PAGE_DASH.sub("-", text).strip("-") or None


@lru_cache(maxsize=256)
def _type(*names: str) -> str | None:
    fitting = (
        kind
        for name in names
        for kind, pattern in _TYPES.items()
        if re.search(pattern, name.strip().lower())
    )
    return next(fitting, None)


_READERS: dict[str, Callable[[list[str]], Any]] = {
    **dict.fromkeys(LIST_FIELDS, lambda values: tuple(_items(values))),
    "keywords": lambda values: tuple(dict.fromkeys(_items(values))),
    "organizations": lambda values: tuple(dict.fromkeys(_items(values, split=False))),
    "classification": lambda values: "; ".join(dict.fromkeys(_items(values))) or None,
    "id": lambda values: values[0].strip(),
    "file": lambda values: values[0],
    "abstract": _abstract,
    "doi": _doi,
    "links": _linked_doi,
    "year": _year,
    "url": _url,
    "issn": lambda values: strip_markup(values[0]).partition(" (")[0] or None,  # (Print)
    "pages": _pages,
    "type": lambda values: _type(*values),
}
