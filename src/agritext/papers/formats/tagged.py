"""The one reader for formats with a tag at the start of a line."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from agritext.files.sections import sections
from agritext.files.source import Source
from agritext.papers.formats.fields import Fields, Format, Records

logger = logging.getLogger(__name__)


class _Patterns(NamedTuple):
    first_line: re.Pattern[str]
    last_line: re.Pattern[str] | None
    value: re.Pattern[str]  # a wanted tag and its value
    title: re.Pattern[str]


def tagged_format(
    *,
    start: str,
    any_tag: str,
    gap: str,
    tags: Mapping[str, str],
    finish: Callable[[Fields], None],
    end: str | None = None,
    wrap: str | None = None,
) -> Format:
    """A format from patterns for a record's first line, any tag, and the gap after a tag.

    `tags` gives each field's tags, best first. A line without a tag continues the value above it.
    `wrap` stands for a space, and `finish` mends a record's fields in place.
    """
    # Worst first, so that a better tag overwrites it.
    routes = [(tag, field) for field, names in tags.items() for tag in reversed(names.split())]
    wanted = "|".join(re.escape(tag) for tag in dict(routes))
    next_tag = rf"(?:{any_tag}){gap}"
    patterns = _Patterns(
        first_line=re.compile(rf"\n{start}"),
        last_line=re.compile(rf"\n{end}{gap}") if end else None,
        value=re.compile(rf"\n({wanted}){gap} *(.*(?:\n(?!{next_tag}).*)*)"),
        title=re.compile(rf"\n(?:{'|'.join(tags['title'].split())}){gap}"),
    )

    def read(source: Source) -> Records:
        for line, text in _record_texts(source, patterns):
            found: dict[str, list[str]] = {}
            for tag, value in patterns.value.findall(text.replace(wrap, " ") if wrap else text):
                if tag in found:
                    found[tag].append(value)
                elif value.strip():
                    found[tag] = [value]
            fields = {field: found[tag] for tag, field in routes if tag in found}
            if len(titles := fields.get("title", ())) > 1 and len(set(titles)) > 1:
                logger.warning(
                    "%s, line %d: a record has %d titles, and the first is read. "
                    "If these are several records, each needs its own first line.",
                    *(source.name, line + 1, len(titles)),
                )
            finish(fields)
            yield line + 1, fields

    return Format(re.compile(rf"\n{start}.*\n\s*{next_tag}"), read)


def _record_texts(source: Source, patterns: _Patterns) -> Iterator[tuple[int, str]]:
    """Either its first or its last line is enough to mark a record, and banners are no records."""
    held: tuple[int, str] | None = None  # values outside any record, as where tags are sorted
    for line, section in sections(source, patterns.first_line):
        pieces = patterns.last_line.split(section) if patterns.last_line else [section]
        is_opened = bool(patterns.first_line.match(section))
        if is_opened:
            if held and patterns.title.search(held[1]) and patterns.title.search(pieces[0]):
                yield held
                held = None
            yield (held[0], held[1] + pieces[0]) if held else (line, pieces[0])
            held = None
        for index, text in enumerate(pieces):
            if index >= is_opened and (value := patterns.value.search(text)):
                held = line + text.count("\n", 0, value.start()), text
                if index < len(pieces) - 1:
                    yield held
                    held = None
            if index < len(pieces) - 1 and pieces[index + 1].strip():
                line += text.count("\n") + 1
    if held:
        yield held


def split_lines(fields: Fields, *names: str) -> None:
    """In these lists, a line without a tag is a further item."""
    for name in names:
        if name in fields:
            fields[name] = "\n".join(fields[name]).split("\n")
