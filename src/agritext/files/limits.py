"""Sizes past which input is refused."""

from agritext.errors import InputError

QUESTION_CHARACTERS = 10_000
ABSTRACT_CHARACTERS = 100_000
CELL_CHARACTERS = 10_000_000
UNPACKED_BYTES = 4 * 1024**3


def check_length(text: str, limit: int, where: str) -> None:
    """Refuse a text longer than `limit`. `where` names it, as in "calls.csv, row 7"."""
    if len(text) > limit:
        raise InputError(
            f"{where}: expected at most {limit:,} characters, found {len(text):,}. "
            "Shorten or remove it."
        )


def check_record_size(size: int, source: str, line: int) -> None:
    if size > CELL_CHARACTERS:
        raise InputError(
            f"{source}, line {line}: a record is over {CELL_CHARACTERS:,} characters. Remove it."
        )


def check_unpacked_size(size: int, source: str) -> None:
    if size > UNPACKED_BYTES:
        raise InputError(
            f"{source}: unpacks to more than {UNPACKED_BYTES // 1024**3} GB. "
            "Split it into smaller files."
        )
