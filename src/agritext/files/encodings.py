"""Which encoding a file has, and where it breaks it."""

import re

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_LEGACY = ("gb18030", "cp1252")
_MIDDLE_OF_ASCII_RUN = re.compile(rb"(?<=[ -~]{3})[\t\n\r -~]+(?=[ -~]{3})")


def detect_encoding(sample: bytes) -> str | None:
    """None for binary data."""
    found = _ask_chardet(sample)
    if found is None or found.lower().startswith("utf"):
        return found
    if found == "ascii" or _is_utf8_but_for_stray_bytes(sample):
        return "utf-8"
    # chardet weighs the whole text, so the English beside GBK would make it Windows-1252.
    again = _ask_chardet(_MIDDLE_OF_ASCII_RUN.sub(b"", sample))
    return again if again and not again.lower().startswith("utf") else found


def _ask_chardet(sample: bytes) -> str | None:
    import chardet

    return chardet.detect(
        sample,
        max_bytes=len(sample) + 1,
        include_encodings=_UNICODE + _LEGACY,
        no_match_encoding="utf-8",
    )["encoding"]


def _is_utf8_but_for_stray_bytes(sample: bytes) -> bool:
    """One such byte rules UTF-8 out for chardet, and its next choice would garble the rest."""
    stray = len(sample) - len(sample.decode("utf-8", "ignore").encode())
    return 3 * stray <= len(sample) - len(sample.decode("ascii", "ignore"))
