"""The `<paper>` XML of the title paper's corpus."""

import re

from agritext.papers.formats.fields import Fields, filled, split_at_semicolons
from agritext.papers.formats.names import split_names
from agritext.papers.formats.xml_records import Element, text_of, texts, xml_format

_ORGANIZATION = re.compile(r"org|affil|institut|unit|address")
_NAME = re.compile(r"name|^author$")
_MARKUP = frozenset(("i", "b", "em", "sub", "sup", "italic"))
_DELIMITERS = (r"[;；|]", r"[，、]|, ", r"(?<![+-])/")  # not the slash of Na+/H+


def _describe(record: Element) -> Fields:
    for element in record.iter("*"):
        element.tag = element.tag.rpartition("}")[2].lower()
    organizations = [e for e in record.iter("*") if _ORGANIZATION.match(e.tag) and _is_leaf(e)]
    return filled(
        id=texts(record, "paper_id", "doc_id", "id"),
        title=texts(record, "title"),
        abstract=texts(record, "abstract"),
        keywords=_delimited(_leaves(record, "keyword", "keywords", "keywordlist"), _DELIMITERS),
        authors=_authors(record),
        organizations=split_at_semicolons(map(text_of, organizations)),
        classification=_leaves(record, "classification"),
        journal=texts(record, "journal", "journal_name", "journal_id"),
        **{name: texts(record, name) for name in ("year", "doi", "volume", "issue", "pages")},
    )


def _is_leaf(element: Element) -> bool:
    return all(inner.tag in _MARKUP for inner in element)


def _leaves(record: Element, *names: str) -> list[str]:
    """The values of repeated elements, or of the elements inside them."""
    inner = (e for outer in record.iterchildren(names) for e in outer.iter("*"))
    return [text_of(e) for e in inner if e.tag not in _MARKUP and _is_leaf(e)]


def _delimited(values: list[str], delimiters: tuple[str, ...]) -> list[str]:
    """A single element may hold the whole list."""
    used = next((d for d in delimiters if len(values) == 1 and re.search(d, values[0])), None)
    if used is None:
        return values
    return [re.sub(used, "；", values[0]) if ";" not in used else values[0].replace("|", "；")]


def _authors(record: Element) -> list[str]:
    names = []
    for group in record.iterchildren("authorlist", "authors", "author"):
        for person in group.findall(".//author") or group.findall("name") or [group]:
            parts = [
                text_of(part).strip()
                for part in person
                if _NAME.search(part.tag) and not _ORGANIZATION.match(part.tag)
            ]
            names.append(" ".join(parts) or (person.text or "").strip() or person.get("name", ""))
    listed = _delimited(names, (r"[;；|]", r"[，、/]|(?<=[^\x00-\u2e7f]),"))
    return [name for text in listed for name in split_names(text)]


PAPER_XML = xml_format("paper", r"<paper[\s>]", _describe)
