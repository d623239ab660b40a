"""The compiled loop that turns tagged lines of UTF-8 into a row of fields for each record.

It also does what `strip_markup` does to nearly every value, which is to tidy the spaces. Any
value that may need more gets a mark.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agritext.runtime.kernels import helper, kernel

Bytes = NDArray[np.uint8]
Integers = NDArray[np.int64]

ROW_END, FIELD_END, ITEM_END, NEEDS_CLEANING = b"\r\t\n\x01"
# What starts an item.
EVERY_TAG, EVERY_UNINDENTED_LINE, EVERY_LINE = range(3)

_LF, _CR, _BLANK = b"\n\r "
_SPACE, _BREAK, _ODD, _AMPERSAND, _SEMICOLON, _OPENING, _CLOSING, _DASH = (
    1,
    2,
    4,
    8,
    16,
    32,
    64,
    128,
)
_ENTITY, _ELEMENT = _AMPERSAND | _SEMICOLON, _OPENING | _CLOSING


def _character_kinds() -> Bytes:
    kinds = np.full(1 << 16, _ODD, np.uint8)
    # Visible and unchanged by normalising: Latin, Greek, Cyrillic, punctuation, signs, Chinese.
    for first, last in ("!~", "¡¬", "®˿", "Αω", "Ѐџ", "‐‧", "‰⁞", "←⋿", "、〛", "一鿿", "！～"):
        kinds[ord(first) : ord(last) + 1] = 0
    kinds[[*b" \t\xa0", *range(0x2002, 0x200B), 0x202F, 0x3000]] = _SPACE
    kinds[[_LF, _CR]] = _SPACE | _BREAK
    kinds[list(b"&;<>")] = _AMPERSAND, _SEMICOLON, _OPENING, _CLOSING
    kinds[list(map(ord, "-–"))] = _DASH
    return kinds


_KINDS = _character_kinds()


class Grammar(NamedTuple):
    """A tag is coded as the number that its bytes spell."""

    can_start_tag: NDArray[np.bool_]  # by the first two bytes of a line
    longest_tag: int
    has_dash: bool  # after each tag
    first_tag: int
    last_tag: int
    wanted: Integers  # sorted tags
    # (field, a tag's place in `wanted`, what starts an item, whether one item is enough),
    # with each field's best tag first
    routes: Integers


def scan(text: bytes, is_complete: bool, grammar: Grammar) -> tuple[Bytes, Integers, int, int]:
    """The rows and the line of each; then the bytes and lines that they took up.

    Unless `text` is complete, its last record is left for the next call.
    """
    data = np.frombuffer(text, np.uint8)
    return _scan(data, np.flatnonzero(data <= _CR), is_complete, grammar)


@kernel
def _scan(
    data: Bytes, controls: Integers, is_complete: bool, grammar: Grammar
) -> tuple[Bytes, Integers, int, int]:
    """A record ends at its last tag, or at the first tag of the next."""
    rows = np.empty(2 * len(data) + 1024, np.uint8)
    row_lines = np.empty(len(controls) + 1, np.int64)
    values = np.empty((len(controls) + 1, 3), np.int64)  # start, end, the tag's next value
    first = np.full(len(grammar.wanted), -1, np.int64)
    latest = first.copy()
    size = row_count = value_count = at = control = line = done = done_lines = 0
    is_opened = is_continued = is_after_blank = is_narrow_record = False
    while True:
        while control < len(controls) and (
            controls[control] < at or not _KINDS[data[controls[control]]] & _BREAK
        ):
            control += 1
        end = controls[control] if control < len(controls) else max(at, len(data))
        if end + 1 >= len(data) and not is_complete:
            break
        tag, start = _tag(data, at, end, grammar)
        place = min(int(np.searchsorted(grammar.wanted, tag)), len(first) - 1)
        is_narrow = grammar.has_dash and 0 < tag < 1 << 16 and data[start - 3] > _BLANK
        is_narrow = is_narrow and data[start - 2] == _BLANK
        if tag == grammar.first_tag:
            is_narrow_record = is_narrow
        elif (
            is_narrow
            and not is_narrow_record
            and tag not in (grammar.wanted[place], grammar.last_tag)
        ):
            tag = 0  # `UV - B` on a wrapped line, among tags with two spaces
        opens = tag == grammar.first_tag and (is_opened or is_after_blank)
        if opens or tag == grammar.last_tag or at >= len(data):
            if value_count:
                # An item gains at most two bytes, and a tag may fill two fields.
                needed = size + 4 * (at - done) + len(grammar.routes)
                if needed > len(rows):
                    rows = np.concatenate((rows, np.empty(needed, np.uint8)))
                size = _write_row(data, values, first, grammar.routes, rows, size)
                row_count += 1
            first[:] = -1
            value_count, is_opened, done, done_lines = 0, False, at, line
            if at >= len(data):
                break
        if tag:
            is_opened |= tag == grammar.first_tag and start < end
            is_continued = grammar.wanted[place] == tag
            if is_continued:
                if value_count == 0:
                    row_lines[row_count] = line
                if first[place] < 0:
                    first[place] = value_count
                else:
                    values[latest[place], 2] = value_count
                values[value_count, 0], values[value_count, 2] = start, -1
                latest[place] = value_count
                value_count += 1
        if is_continued:
            values[value_count - 1, 1] = end
        is_after_blank = end == at
        at = end + (2 if end + 1 < len(data) and data[end] == _CR and data[end + 1] == _LF else 1)
        line += 1
    return rows[:size], row_lines[:row_count], done, done_lines


@helper
def _tag(data: Bytes, at: int, end: int, grammar: Grammar) -> tuple[int, int]:
    """The line's tag, or 0, and where its value starts."""
    if at + 2 < end and data[at] == 0xEF and data[at + 1] == 0xBB:
        at += 3  # the byte-order mark, also of a file that was joined on
    if at + 2 > end or not grammar.can_start_tag[data[at], data[at + 1]]:
        return 0, at
    tag, after = 0, at
    while after < min(end, at + grammar.longest_tag) and _BLANK < data[after] < 0x80:
        if _KINDS[data[after]] == _DASH and grammar.has_dash:
            break
        tag = tag * 256 + int(np.int64(data[after]))
        after += 1
    start, kind, width = after, 0, 0
    while start < end:
        kind, width = _character(data, start, end)
        if kind != _SPACE:
            break
        start += width
    if not grammar.has_dash:
        return (tag if start > after or after == end else 0), start
    # `TY - JOUR` has a tag. The keywords `UV-B` and `QT -interval` have none.
    is_spaced = start > after and (start + width >= end or data[start + width] <= _BLANK)
    return (tag if kind == _DASH and (start - at > 3 or is_spaced) else 0), start + width


@helper
def _write_row(
    data: Bytes, values: Integers, first: Integers, routes: Integers, rows: Bytes, size: int
) -> int:
    field_start = size
    for route in range(len(routes)):
        if route and routes[route, 0] != routes[route - 1, 0]:
            size -= size > field_start  # the end of its last item
            rows[size] = FIELD_END
            size = field_start = size + 1
        value = first[routes[route, 1]] if size == field_start else -1
        keeps, is_single = routes[route, 2], routes[route, 3]
        while value >= 0:
            at, end = values[value, 0], values[value, 1]
            while at < end and not (is_single and size > field_start):
                at, size = _write_item(data, at, end, keeps, rows, size)
            value = values[value, 2]
    size -= size > field_start
    rows[size] = ROW_END
    return size + 1


@helper
def _write_item(
    data: Bytes, at: int, end: int, keeps: int, rows: Bytes, size: int
) -> tuple[int, int]:
    """Copy one item with single spaces. Returns where reading and writing go on."""
    item_start, seen, was_space = size, 0, 1
    while at < end:
        # Most of the time goes here. Unsigned indexes spare the check for negative ones.
        while at < end:
            byte = data[np.uint64(at)]
            if byte < _BLANK or byte >= 0x80:
                break
            kind = int(np.int64(_KINDS[byte]))
            rows[np.uint64(size)] = byte
            at, size = at + 1, size + 1 - (kind & was_space)
            seen, was_space = seen | kind, kind & _SPACE
        if at == end:
            break
        kind, width = _character(data, at, end)
        at += width
        if kind & _BREAK and (
            keeps == EVERY_LINE
            or (keeps == EVERY_UNINDENTED_LINE and data[min(at, end - 1)] > _BLANK)
        ):
            break
        if kind & _SPACE:
            rows[size] = _BLANK
            size += 1 - was_space
        else:
            for offset in range(width):
                rows[size + offset] = data[at - width + offset]
            size += width
        seen, was_space = seen | kind, kind & _SPACE
    if size > item_start:
        size -= was_space
        if seen & _ODD or seen & _ENTITY == _ENTITY or seen & _ELEMENT == _ELEMENT:
            rows[size] = NEEDS_CLEANING
            size += 1
        rows[size] = ITEM_END
        size += 1
    return at, size


@helper
def _character(data: Bytes, at: int, end: int) -> tuple[int, int]:
    """The kind of the character that starts here, and its number of bytes."""
    point = int(np.int64(data[at]))
    width = 1 if point < 0x80 else 2 if point < 0xE0 else 3
    if 0x80 <= point < 0xC0 or point >= 0xF0 or at + width > end:
        return _ODD, 1
    point &= 0xFF >> width
    for offset in range(1, width):
        if data[at + offset] < 0x80:
            return _ODD, 1
        point = point << 6 | int(np.int64(data[at + offset])) & 0x3F
    return int(np.int64(_KINDS[point])), width
