"""A text file cut into its records, streamed."""

import re
from collections.abc import Iterator

from agritext.files.limits import check_record_size
from agritext.files.source import Source


def sections(source: Source, start: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """The text before the first match of `start`, then from each match to the next.

    Each comes with the line that it starts in. The file gets a line break in front, as line 0, so
    that a pattern can ask for one: that is much quicker than `^`. A match in which a group took
    part starts nothing, which lets a pattern step over comments.
    """
    text, line, searched = "\n", 0, 0
    for block in source.blocks():
        text += block
        begin = 0
        for match in start.finditer(text, searched):
            if match.lastindex is None:
                end = match.start()
                section = text[begin:end]
                yield line, section
                line += section.count("\n")
                begin, searched = end, 1
        text = text[begin:]
        check_record_size(len(text), source.name, line + 1)
    yield line, text
