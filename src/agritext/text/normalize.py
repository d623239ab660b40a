"""One spelling for texts that differ only in case, width or spacing."""

import re
import unicodedata

HAN = re.compile(r"[\u3400-\u9fff]")


def normalize(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def canonical(text: str) -> str:
    """What two labels, or two questions, share if they are the same one."""
    return " ".join(normalize(text).split())
