"""Authors' names as databases shorten and join them."""

import regex

_INITIALS = r"(?:\p{Lu}\.?-?){1,4}(?:,? (?:Jr|Sr|II|III)\.?)?"
_SHORT_NAME = regex.compile(rf"([^,;]*\p{{Ll}}),? ({_INITIALS})")
_SHORT_NAMES = regex.compile(rf"(?:(?P<name>[^,;]*\p{{Ll}},? {_INITIALS})(?:, |$))++")


def family_name_first(name: str) -> str:
    """`Li XY` as `Li, XY`: without the comma, reference managers take XY for the family name."""
    short = _SHORT_NAME.fullmatch(name.strip())
    return f"{short[1]}, {short[2]}" if short else name


def split_names(text: str) -> list[str]:
    """`Li X.Y., Rao A.` and `Li, X.Y., Rao, A.` are two names; `Li, Xiaoyu` is one."""
    listed = _SHORT_NAMES.fullmatch(text.strip())
    return listed.captures("name") if listed else [text]
