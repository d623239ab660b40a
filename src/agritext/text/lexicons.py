"""Reading thesauri and lists of terms."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from agritext.errors import InputError
from agritext.files.formats import delimited_rows
from agritext.files.source import Source

Terms = str | Path | Sequence[str]
Synonyms = str | Path | Sequence[Sequence[str]]

_CILIN_LINE = re.compile(r"[A-Z][a-z]\d\d[A-Z]\d\d([=#@])(.*)")
_CONCEPT_LINE = re.compile(r'[<"]?https?://')
_GROUP_SEPARATORS = re.compile(r"[\t,;|，、；]")
_FREQUENCY_AND_TAG = re.compile(r"(?<=[\u3400-\u9fff])(\s+\d+)?\s+[a-z]{1,3}$")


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
    """One term a line. A line of a jieba dictionary (`稻瘟病 20 n`) loses its count and tag."""
    source = Source(path)
    terms = [_FREQUENCY_AND_TAG.sub("", line) for line in _lines(source)]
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
        groups = _concept_groups(source, concepts[0])
    else:
        groups = [_plain_group(line) for line in lines]
    groups = [group for group in groups if len(group) > 1]
    if not groups:
        raise InputError(
            f"{source.name}: found no synonyms. Expected Cilin, a table of concept URIs and "
            "labels, or one group a line, such as: maize, corn"
        )
    return groups


def _concept_groups(source: Source, example: str) -> list[list[str]]:
    separator = next((character for character in example if character in "\t,;|"), "\t")
    labels = defaultdict(list)
    for _, cells in delimited_rows(source, separator):
        if len(cells) > 1 and cells[1].strip():
            labels[cells[0].strip()].append(cells[1].strip())
    return list(labels.values())


def _plain_group(line: str) -> list[str]:
    # A comma between digits is part of a name, as in 2,4-D.
    protected = re.sub(r"(?<=\d),(?=\d)", "\0", line)
    members = _GROUP_SEPARATORS.split(protected)
    members = members if len(members) > 1 else protected.split()
    return [word.replace("\0", ",") for member in members if (word := member.strip().strip('"'))]
