"""From the values that a format's reader found to a clean paper. Every format ends here."""

import logging
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple
from urllib.parse import unquote

from agritext.files.limits import ABSTRACT_CHARACTERS, check_length
from agritext.files.source import Source
from agritext.papers.cleaning import is_placeholder, strip_markup
from agritext.papers.record import Paper, stable_id

logger = logging.getLogger(__name__)

# A record's values by field, each without markup; a field with several has one a line.
# Beside a paper's fields there may be `last_page`, and `links` that could hold a DOI.
Fields = dict[str, str]
Records = Iterator[tuple[int, Fields]]  # each with its line


class Format(NamedTuple):
    signature: re.Pattern[str]  # what its first record starts with
    read: Callable[[Source], Records]


# Of several values for one of these, the first is read.
SINGLE_FIELDS = frozenset(
    {"id", "title", "journal", "volume", "issue", "pages", "last_page"}
    | {"publisher", "place", "issn", "pmid", "file"}
)

_DOI = re.compile(r"10\.\d{4,9}/\S+")
_DOI_LINK = re.compile(r"(?:^|doi\.org/|doi: ?)(10\.\d{4,9}(?:/|%2F)\S+)", re.I | re.MULTILINE)
_YEAR = re.compile(r"(?<!\d)(?:1[4-9]|20)\d\d")
_PAGE_DASH = re.compile(r" ?[-‐–—][-‐–— ]*")
# Not between digits: OsHKT1;5 is one gene.
_SEMICOLON = re.compile(r" ?(?:；|(?<!\d);|;(?!\d)) ?")
_NO_ITEM = frozenset(("", "n/a", "N/A", "[No author name available]", "[Anonymous]"))
# The first that fits: a "Book Section" is no book, and a "Conference Paper" no article.
_TYPES = {
    "chapter": r"chap|section|inbook|incollection|book part",
    "conference": r"conf|proceeding|cpaper|^c$|会议",
    "thesis": r"(?<!syn)(?<!hypo)thes|dissertation|学位|硕士|博士",
    "news": r"newspaper|^news$|报纸",
    "preprint": r"preprint|unpb|unpublished|manu?scr?i?pt",
    "article": r"jour|article|review|^j$|jfull|mgzn|letter|editorial|^note$|survey|^inpr$|期刊"
    r"|(?<!working )(?<!discussion )paper$|^abst|meeting abstract|correction|erratum|news item",
    "book": r"book|^b$|monograph|^collection$|图书",
    "report": r"report|rprt|brief|govdoc|paper$|报告",
    "dataset": r"^data",
    "patent": r"^pat(?:ent)?$|^p$|专利",
    "web": r"^elec|web|online|blog",
}


def filled(**candidates: Iterable[str | None]) -> Fields:
    """Fields from values as they stand in a file, of which any may be missing."""
    return {name: field_of(name, values) for name, values in candidates.items()}


def field_of(name: str, values: Iterable[str | None]) -> str:
    if name in ("id", "doi", "file"):  # no prose, so what looks like markup is meant
        texts = [text for value in values if value and (text := value.strip())]
        return " ".join(texts if name == "doi" else texts[:1])
    text = cleaned(values)
    return text.partition("\n")[0] if name in SINGLE_FIELDS else text


def cleaned(values: Iterable[str | None]) -> str:
    return "\n".join(filter(None, map(strip_markup, filter(None, values))))


def split_at_semicolons(field: str) -> str:
    return _SEMICOLON.sub("\n", field) if ";" in field or "；" in field else field


def split_organizations(fields: Fields) -> None:
    """For formats that list them in one value. In the others, a semicolon is part of a name."""
    fields["organizations"] = split_at_semicolons(fields["organizations"])


def _bare_doi(doi: str) -> str:
    """Without a link's escapes, or the full stop of a citation."""
    return (unquote(doi) if "%" in doi else doi).rstrip(".,;")


def report_unreadable(source: Source, number: int, reason: str, place: str = "line") -> None:
    logger.warning("%s, %s %d: a record is left out: %s.", source.name, place, number, reason)


def report_another_format(source: Source, line: int) -> None:
    logger.warning(
        "%s, line %d: another format seems to start here. Its records are not read; "
        "give them a file of their own.",
        *(source.name, line),
    )


def make_paper(fields: Fields, file: str | None, place: str, number: int) -> Paper:
    """`place` and `number` say where the record is in `file`, as in "line" 7."""
    get = fields.get
    title, abstract = get("title", ""), get("abstract", "")
    if "\n" in abstract:
        abstract = " ".join(dict.fromkeys(abstract.split("\n")))
    if len(title) + len(abstract) > ABSTRACT_CHARACTERS:
        check_length(
            max(title, abstract, key=len), ABSTRACT_CHARACTERS, f"{file}, {place} {number}"
        )
    if is_placeholder(abstract):
        abstract = ""
    doi = found[0] if (found := _DOI.search(get("doi", ""))) else None
    keywords, authors, editors = get("keywords"), get("authors"), get("editors")
    organizations, classes, url = get("organizations"), get("classification"), get("url", "")

    # A frozen dataclass sets its fields one call at a time, which would double the time here.
    paper = object.__new__(Paper)
    values = {
        "id": get("id") or stable_id(title, abstract, doi),
        "title": title or None,
        "abstract": abstract or None,
        "doi": (doi and _bare_doi(doi)) or _linked_doi(f"{get('links', '')}\n{url}"),
        "keywords": _distinct(split_at_semicolons(keywords)) if keywords else (),
        "authors": _items(split_at_semicolons(authors).split("\n")) if authors else (),
        "organizations": _distinct(organizations) if organizations else (),
        "year": _year(get("year", "")),
        "journal": get("journal") or None,
        "classification": (classes and "; ".join(_distinct(split_at_semicolons(classes)))) or None,
        "type": _type(get("type", "")),
        "volume": get("volume") or None,
        "issue": get("issue") or None,
        "pages": _pages(get("pages", ""), get("last_page", "")),
        "url": _url(url) if url else None,
        "editors": _items(split_at_semicolons(editors).split("\n")) if editors else (),
        "publisher": get("publisher") or None,
        "place": get("place") or None,
        "issn": get("issn", "").partition(" (")[0] or None,  # (Print)
        "pmid": pmid if (pmid := get("pmid", "")).isdigit() else None,
        "file": get("file") or file,
    }
    object.__setattr__(paper, "__dict__", values)
    return paper


def _items(items: Collection[str]) -> tuple[str, ...]:
    return tuple(items if _NO_ITEM.isdisjoint(items) else filterfalse(_NO_ITEM.__contains__, items))


def _distinct(field: str) -> tuple[str, ...]:
    return _items(dict.fromkeys(field.split("\n")))


def _linked_doi(links: str) -> str | None:
    return _bare_doi(found[1]) if (found := _DOI_LINK.search(links)) else None


def _url(field: str) -> str | None:
    for url in field.split("\n"):
        if not url.startswith("<Go to"):  # EndNote's `<Go to ISI>://...` opens nowhere else
            return url
    return None


@lru_cache(maxsize=4096)
def _year(date: str) -> int | None:
    return int(found[0]) if (found := _YEAR.search(date)) else None


def _pages(pages: str, last_page: str) -> str | None:
    if pages and last_page and not _PAGE_DASH.search(pages):
        pages = f"{pages}-{last_page}"
    is_tidy = pages.replace("-", "", 1).isalnum()
    return (pages if is_tidy else _PAGE_DASH.sub("-", pages)).strip("-") or None


@lru_cache(maxsize=256)
def _type(field: str) -> str | None:
    names = field.lower().split("\n")
    fitting = (kind for name in names for kind, word in _TYPES.items() if re.search(word, name))
    return next(fitting, None)
