"""Whether a title closes what it opens."""

from agritext.text.normalize import HAN

_BRACKETS = dict(zip("(（“《[", ")）”》]", strict=True))
_IN_CHINESE = _BRACKETS | {"‘": "’"}  # elsewhere ’ is also an apostrophe


def is_closed(text: str) -> bool:
    pairs = _IN_CHINESE if HAN.search(text) else _BRACKETS
    is_paired = all(text.count(left) == text.count(right) for left, right in pairs.items())
    return is_paired and text.count('"') % 2 == 0
