"""MEDLINE text, which PubMed saves as "PubMed format" and as .nbib."""

import re
from collections.abc import Iterable

from agritext.papers.formats.fields import Fields
from agritext.papers.formats.names import family_name_first
from agritext.papers.formats.tagged import tagged_format

_ARTICLE_NUMBER = re.compile(r"[a-z]{0,4}\d{1,8}")


def article_numbers(locators: Iterable[str]) -> list[str]:
    """Those of a publisher's ids that stand for the pages in an online journal: `e1023`."""
    return list(filter(_ARTICLE_NUMBER.fullmatch, locators))


def _finish(fields: Fields) -> None:
    if "id" in fields:
        fields["pmid"] = fields["id"]
    locators = fields.pop("locators", ())
    if "pages" not in fields:
        fields["pages"] = article_numbers(text.removesuffix(" [pii]") for text in locators) or [""]
    if "doi" in fields:  # among publishers' ids, some of which look like a DOI
        fields["doi"] = [value for value in fields["doi"] if "[doi]" in value] or [""]
    if headings := fields.pop("headings", None):
        fields.setdefault("keywords", [h.partition("/")[0] for h in headings])
    if "keywords" in fields:
        fields["keywords"] = [keyword.lstrip("*") for keyword in fields["keywords"]]
    short_names = fields.pop("short_names", None)
    if short_names and "authors" not in fields:
        fields["authors"] = list(map(family_name_first, short_names))
    if groups := fields.pop("groups", None):
        fields["authors"] = fields.get("authors", []) + groups
    if book := fields.pop("book", None):
        is_chapter = "title" in fields
        fields["journal" if is_chapter else "title"] = book
        fields["type"] = ["chapter" if is_chapter else "book"]
    else:
        fields["type"] = ["article"]


MEDLINE = tagged_format(
    start="PMID-",
    any_tag=r"[A-Z][A-Z0-9]{1,3}",
    gap=r" {0,2}-(?<=\n....-)",
    wrap="\n      ",
    tags={
        "id": "PMID",
        "title": "TI TT",
        "abstract": "AB OAB",
        "keywords": "OT",
        "headings": "MH",
        "authors": "FAU",
        "short_names": "AU",
        "groups": "CN",
        "editors": "FED",
        "organizations": "AD",
        "year": "DP",
        "journal": "JT TA",
        "book": "BTI",
        "volume": "VI",
        "issue": "IP",
        "pages": "PG",
        "locators": "LID",
        "doi": "AID LID",
        "publisher": "PB",
        "issn": "IS ISBN",
    },
    finish=_finish,
)
