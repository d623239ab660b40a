"""Reading thesauri and lists of terms."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from agritext.errors import InputError
from agritext.files.formats import delimited_rows
from agritext.files.source import Source
from agritext.text.normalize import HAN

Terms = str | Path | Sequence[str]
Synonyms = str | Path | Sequence[Sequence[str]]

_CILIN_LINE = re.compile(r"[A-Z][a-z]\d\d[A-Z]\d\d([=#@])(.*)")
_CONCEPT_LINE = re.compile(r'[<"]?https?://')
# A comma between digits is part of a name, as in 2,4-D.
_GROUP_SEPARATOR = re.compile(r"[\t;|，、；]|(?<!\d),|,(?!\d)")
_JIEBA_ENTRY = re.compile(r"(\S+)\s+(?:\d+|(?:\d+\s+)?[a-z]{1,3})")


def as_terms(terms: Terms | None) -> Sequence[str] | None:
    return read_terms(terms) if isinstance(terms, str | Path) else terms


def as_synonyms(synonyms: Synonyms | None) -> Sequence[Sequence[str]] | None:
    if isinstance(synonyms, str | Path):
        return read_synonyms(synonyms)
    if synonyms and any(isinstance(group, str) for group in synonyms):
        raise InputError('Expected groups of synonyms, such as [["maize", "corn"]].')
    return synonyms


def _lines(source: Source) -> list[str]:
    stripped = (line.strip() for line in source.lines())
    return [line for line in stripped if line and not line.startswith("#")]


def read_terms(path: str | Path) -> list[str]:
    """One term a line. A jieba dictionary (`稻瘟病 20 n`) loses its counts and tags."""
    source = Source(path)
    terms = _lines(source)
    entries = [_JIEBA_ENTRY.fullmatch(term) for term in terms]
    if sum(bool(entry and HAN.search(entry[1])) for entry in entries) > len(terms) / 2:
        terms = [entry[1] if entry else term for term, entry in zip(terms, entries, strict=True)]
    if not terms:
        raise InputError(f"{source.name}: expected one term a line, found none.")
    return terms


def read_synonyms(path: str | Path) -> list[list[str]]:
    """Groups of synonyms from Cilin, a table of concepts and labels, or one group a line."""
    source = Source(path)
    lines = _lines(source)
    if cilin := [match for line in lines if (match := _CILIN_LINE.match(line))]:
        # "#" marks words that are only related, and "@" a word with no synonym.
        groups = [match[2].split() for match in cilin if match[1] == "="]
    elif concepts := [line for line in lines if _CONCEPT_LINE.match(line)]:
        groups = list(_labels_by_concept(source, concepts[0]).values())
    else:
        groups = _plain_groups(lines)
    groups = [group for group in groups if len(group) > 1]
    if not groups:
        raise InputError(
            f"{source.name}: found no synonyms. Expected Cilin, a table of concept URIs and "
            "labels, or one group a line, such as: maize, corn"
        )
    return groups


def read_concepts(path: str | Path) -> dict[str, list[str]]:
    """The labels of each concept, by its URI, from a table such as AGROVOC's."""
    source = Source(path)
    example = next(filter(_CONCEPT_LINE.match, _lines(source)), "")
    labels = _labels_by_concept(source, example) if example else {}
    concepts = {uri.strip("<>"): names for uri, names in labels.items() if _CONCEPT_LINE.match(uri)}
    if not concepts:
        raise InputError(
            f"{source.name}: found no concepts. Expected a URI and a label on each line, such as: "
            "http://aims.fao.org/aos/agrovoc/c_12332,maize"
        )
    return concepts


def _labels_by_concept(source: Source, example: str) -> dict[str, list[str]]:
    separator = next((character for character in example if character in "\t,;|"), "\t")
    labels = defaultdict(list)
    for _, cells in delimited_rows(source, separator):
        if len(cells) > 1 and cells[1].strip():
            labels[cells[0].strip()].append(cells[1].strip())
    return labels


def _plain_groups(lines: list[str]) -> list[list[str]]:
    """Spaces separate only Chinese words, or those of a file with no other separator."""
    has_separators = any(map(_GROUP_SEPARATOR.search, lines))

    def members(line: str) -> list[str]:
        by_spaces = not _GROUP_SEPARATOR.search(line) and (HAN.search(line) or not has_separators)
        return line.split() if by_spaces else _GROUP_SEPARATOR.split(line)

    return [[word for m in members(line) if (word := m.strip().strip('"'))] for line in lines]
