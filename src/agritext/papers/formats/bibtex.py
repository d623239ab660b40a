"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping

from agritext.files.sections import sections
from agritext.files.source import Source
from agritext.papers.formats.fields import Fields, Format, Records, filled, report_unreadable
from agritext.papers.formats.latex import from_latex, to_latex
from agritext.papers.record import LIST_FIELDS, Paper

# It would repeat our reports, with lines counted from the start of an entry.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())

_START = re.compile(r"\n[ \t]*@(?=[A-Za-z]+[ \t]*[{(])")
_SIGNATURE = re.compile(r"\n[ \t]*@[A-Za-z]+[ \t]*[{(]\s*[^\n,=]*[,=]")
_LOST_FIELD = re.compile(r"^[ \t]*(?:title|abstract)\s*=", re.IGNORECASE | re.MULTILINE)
_NO_KEY_CHARACTER = re.compile(r"[^\w:./+-]")
# The first of each is written.
_NAMES = {
    "title": ("title",),
    "authors": ("author",),
    "editors": ("editor",),
    "year": ("year", "date"),
    "journal": ("journal", "journaltitle", "booktitle"),
    "volume": ("volume",),
    "issue": ("number", "issue"),
    "pages": ("pages", "article-number", "art_number", "eid"),
    "publisher": ("publisher", "school", "institution", "organization"),
    "place": ("address", "location"),
    "issn": ("issn", "isbn"),
    "doi": ("doi",),
    "url": ("url",),
    "pmid": ("pmid", "pubmed_id"),
    "classification": ("classification", "web-of-science-categories"),
    "organizations": ("affiliations", "affiliation"),
    "keywords": ("keywords", "keyword", "keywords-plus"),
    "abstract": ("abstract",),
    "id": ("recordid",),
}
_VERBATIM = ("doi", "url", "id")
_AND = r"\s+(?:and|AND)\s+"
_SEPARATORS = {"authors": _AND, "editors": _AND, "organizations": ";", "keywords": "[;,]"}
_JOINERS = {"authors": " and ", "editors": " and ", "organizations": "; ", "keywords": ", "}
_ENTRY_TYPES = {
    "article": "article", "book": "book", "chapter": "incollection",
    "conference": "inproceedings", "thesis": "phdthesis", "report": "techreport",
    "preprint": "unpublished",
}  # fmt: skip
_NAMES_BY_TYPE = {
    ("chapter", "journal"): "booktitle",
    ("conference", "journal"): "booktitle",
    ("thesis", "publisher"): "school",
    ("report", "publisher"): "institution",
}


def _read(source: Source) -> Records:
    from bibtexparser import model
    from bibtexparser.splitter import Splitter

    strings: dict[str, str] = {}
    for first_line, text in sections(source, _START):
        is_reported = False
        for block in Splitter(text).split().blocks:
            line = first_line + (block.start_line or 0)
            # A key or a field that stands twice is no reason to lose an entry.
            block = getattr(block, "ignore_error_block", None) or block
            if isinstance(block, model.String):
                strings[block.key.lower()] = _resolved(block.value, strings)[:1000]
            elif isinstance(block, model.Entry):
                values = {f.key.lower(): _resolved(f.value, strings) for f in block.fields[::-1]}
                yield line, _describe(block.entry_type, block.key, values)
            elif is_reported:
                continue
            elif isinstance(block, model.ParsingFailedBlock):
                is_reported = True
                report_unreadable(source, line, "a brace, quotation mark or comma is missing")
            elif isinstance(block, model.ImplicitComment) and _LOST_FIELD.search(block.comment):
                report_unreadable(source, line, "these fields stand outside any @entry{...}")


def _split(text: str, separator: str) -> list[str]:
    """Split where no brace or quotation mark protects the separator."""
    parts, depth, begin = [], 0, 0
    for mark in re.finditer(rf"\\.|[{{}}]|({separator})", text):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if mark[1] and depth == 0:
            parts.append(text[begin : mark.start()])
            begin = mark.end()
    return [*parts, text[begin:]]


def _resolved(value: str, strings: Mapping[str, str]) -> str:
    """`{Proc. } # place # " 2020"` as one text, without the outer delimiters."""
    value = value.strip()
    is_joined = "#" in value and not re.fullmatch(r'"(?:[^"\\]|\\.)*"', value)
    parts = [part.strip() for part in _split(value, "#")] if is_joined else [value]
    return "".join(
        part[1:-1] if part[:1] in ("{", '"') else strings.get(part.lower(), part) for part in parts
    )


def _describe(entry_type: str, key: str, values: Mapping[str, str]) -> Fields:
    found: dict[str, list[str]] = {}
    for field, names in _NAMES.items():
        # Scopus keeps its index terms under `keywords`.
        choices = ("author_keywords", *names) if field == "keywords" else names
        if text := next((values[name] for name in choices if values.get(name)), ""):
            items = _items(field, " ".join(text.split())) if field in LIST_FIELDS else [text]
            found[field] = [from_latex(item, verbatim=field in _VERBATIM) for item in items]
    found.setdefault("id", [key])
    kinds = [entry_type, values.get("type", ""), values.get("entrysubtype", "")]
    # Scopus calls nearly everything @article, and says under `type` what it is.
    return filled(**found, type=kinds[::-1] if values.get("source") == "Scopus" else kinds)


def _items(field: str, text: str) -> list[str]:
    if field == "keywords" and len(items := _split(text, r"(?<!\d);|;(?!\d)")) > 1:
        return items
    separator = r"(?<!\d),|,(?!\d)" if field == "keywords" else _SEPARATORS[field]
    return [item for item in _split(text, separator) if item != "others"]


BIBTEX = Format(_SIGNATURE, _read)


def to_bibtex(papers: Iterable[Paper]) -> Iterator[str]:
    """An entry for each paper. Its key is the id, made fit and unique where it is not."""
    times_used: dict[str, int] = {}
    for paper in papers:
        key = stem = _NO_KEY_CHARACTER.sub("-", paper.id)
        while key.lower() in times_used:
            times_used[stem.lower()] += 1
            key = f"{stem}-{times_used[stem.lower()]}"
        times_used[key.lower()] = 1
        yield _entry(paper, key)


def _entry(paper: Paper, key: str) -> str:
    kind = paper.type or ""
    lines = [f"@{_ENTRY_TYPES.get(kind, 'misc')}{{{key},"]
    for field, (name, *_) in _NAMES.items():
        value = getattr(paper, field)
        if value and (field, value) != ("id", key):
            lines.append(
                f"  {_NAMES_BY_TYPE.get((kind, field), name)} = {{{_text(field, value)}}},"
            )
    if kind and kind not in _ENTRY_TYPES:
        lines.append(f"  entrysubtype = {{{kind}}},")
    return "\n".join(lines) + "\n}\n\n"


def _text(field: str, value: str | int | tuple[str, ...]) -> str:
    if isinstance(value, tuple):
        needs_braces = re.compile(rf"{_SEPARATORS[field]}|^others$").search
        items = (
            (to_latex(item), needs_braces(f" {item} ") or needs_braces(item)) for item in value
        )
        return _JOINERS[field].join(f"{{{item}}}" if braced else item for item, braced in items)
    text = to_latex(str(value), verbatim=field in _VERBATIM)
    if field == "title":
        return f"{{{text}}}"  # or styles would print "Oryza" and "DNA" in lower case
    return text.replace("-", "--") if field == "pages" else text
