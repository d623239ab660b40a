"""The one reader for formats with a tag at the start of a line."""

import logging
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING

from agritext.files.limits import check_record_size
from agritext.files.source import Source
from agritext.papers.formats.fields import SINGLE_FIELDS, Fields, Records, cleaned

if TYPE_CHECKING:
    from agritext.papers.formats.tag_scanner import Grammar

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class TaggedFormat:
    """A line without a tag continues the value above it, unless its field is listed here."""

    signature: re.Pattern[str]
    first_tag: str
    last_tag: str = ""
    tag_start: str = "[A-Z][A-Z0-9]"  # a pattern for the first two characters of any tag
    longest_tag: int = 2
    has_dash: bool = False
    tags: Mapping[str, str]  # each field's tags, best first
    item_a_line: Sequence[str] = ()
    item_an_unindented_line: Sequence[str] = ()
    finish: Callable[[Fields], None] | None = None  # mends a record's fields in place

    def read(self, source: Source) -> Records:
        from agritext.papers.formats.tag_scanner import scan

        rest, first_line = b"", 1
        for block in source.utf8_blocks():
            data = rest + block
            rows, lines, size, line_count = scan(data, not block, self._grammar)
            with source.decoding():
                texts = list(map(bytes.decode, rows.tobytes().split(b"\r")[:-1]))
            for line, text in zip((lines + first_line).tolist(), texts, strict=True):
                yield line, self._fields(text, source, line)
            rest, first_line = data[size:], first_line + line_count
            check_record_size(len(rest), source.name, first_line)

    def _fields(self, row: str, source: Source, line: int) -> Fields:
        values = row.split("\t")
        if "\x01" in row:
            values = [
                cleaned(v.replace("\x01", "").split("\n")) if "\x01" in v else v for v in values
            ]
        fields = dict(zip(self.tags, values, strict=False))
        if "\n" in fields["title"]:
            fields["title"], *others = dict.fromkeys(fields["title"].split("\n"))
            if others:
                logger.warning(
                    "%s, line %d: a record has several titles, and the first is read. "
                    "If these are several records, each needs its own %s line.",
                    *(source.name, line, self.first_tag),
                )
        if self.finish:
            self.finish(fields)
        return fields

    @cached_property
    def _grammar(self) -> "Grammar":
        import numpy as np

        from agritext.papers.formats import tag_scanner

        def code(tag: str) -> int:
            return int.from_bytes(tag.encode()) or -1

        keeps = dict.fromkeys(self.item_a_line, tag_scanner.EVERY_LINE)
        keeps |= dict.fromkeys(self.item_an_unindented_line, tag_scanner.EVERY_UNINDENTED_LINE)
        wanted = sorted(set(map(code, " ".join(self.tags.values()).split())))
        routes = [
            (
                number,
                wanted.index(code(tag)),
                keeps.get(field, tag_scanner.EVERY_TAG),
                field in SINGLE_FIELDS and field != "title",
            )
            for number, (field, tags) in enumerate(self.tags.items())
            for tag in tags.split()
        ]
        can_start_tag = np.zeros((256, 256), np.bool_)
        pairs = map("".join, product(map(chr, range(33, 127)), repeat=2))
        for pair in filter(re.compile(self.tag_start).fullmatch, pairs):
            can_start_tag[tuple(pair.encode())] = True
        return tag_scanner.Grammar(
            can_start_tag,
            self.longest_tag,
            self.has_dash,
            code(self.first_tag),
            code(self.last_tag),
            np.array(wanted, np.int64),
            np.array(routes, np.int64),
        )
