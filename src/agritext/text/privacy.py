"""Masking phone numbers, ID numbers and e-mail addresses, but not doses or variety names."""

import re

_COULD_BE_PRIVATE = re.compile(r"[@＠]|\d(?:\W{0,3}\d){6}|[A-Za-z]\d{4}[A-Za-z]")
# "urea@2.5kg" and "spray@20ml.per pump" are doses, not addresses.
_EMAIL = re.compile(
    r"(?<![a-z0-9._%+-])[a-z0-9._%+-]{1,64} ?[@＠] ?"
    r"(?:(?:[a-z][a-z0-9-]{0,62}|\d{2,3}(?=\.(?:com|net|cn)))(?:\.[a-z0-9-]{1,63}){0,4}"
    r"\.[a-z]{2,12}(?![a-z0-9/])|(?:gmail|yahoo|hotmail|outlook|rediffmail))",
    re.IGNORECASE,
)
_FIXED_IDS = re.compile(
    r"(?<!\d)\d{6} ?\d{8} ?\d{3}[\dx](?!\d)"  # China's resident ID
    r"|(?<![a-z\d])[a-z]{5}\d{4}[a-z](?![a-z\d])"  # India's PAN
    r"|(?<![\d-])\d{3}-\d\d-\d{3}[1-9](?![\d-])",  # US social security number
    re.IGNORECASE,
)
_DIGIT_GROUPS = re.compile(
    r"(?:[+＋] ?(?:\d{1,3}[ -]?(?=[(（]))?)?(?:[(（]\d{1,5}[)）][ -]{0,3})?"
    r"\d+(?:(?: ?[-–—－] ?|(?<=\d{3})[./](?=\d{3})|[^\S\r\n]{1,2})\d+)*"
)
_FURTHER_LINES = re.compile(r"(?<=\[NUMBER\])(?: ?[,/] ?\d{6})+(?!\d)")  # same area code
_DIGITS = re.compile(r"\d+")
_DATE = re.compile(r"\b(?:\d\d?-\d\d?-(?:19|20)\d\d|(?:19|20)\d\d-\d\d?(?:-\d\d?)?)\b")
_COMPACT_DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d")
_AFTER_VARIETY_WORD = re.compile(
    r"(?:\b(?:pusa|basmati|variet(?:y|ies)|hybrids?|cv|pioneer|hd|pbw|dbw|wh|mtu|bpt|js|co|raj|pb)"
    r"|品种)\W{0,3}$",
    re.IGNORECASE,
)
_BEFORE_UNIT = re.compile(
    r"\s?(?:%|(?:ml|l|g|gm|grams?|kg|mg|ppm|lit(?:re|er)s?|cm|mm|days?)\b|倍|毫升|克|公斤|斤)",
    re.IGNORECASE,
)

_ROUND = re.compile(r"\d\d5|\d{1,3}0+")

_LOCAL_NUMBER, _FULL_NUMBER = 7, 10  # digits in a phone number


def mask(text: str) -> str:
    """Put [EMAIL] and [NUMBER] in place of what could identify a caller."""
    if not _COULD_BE_PRIVATE.search(text):
        return text
    text = _FIXED_IDS.sub("[NUMBER]", _EMAIL.sub("[EMAIL]", text))
    return _FURTHER_LINES.sub(
        lambda lines: _DIGITS.sub("[NUMBER]", lines[0]), _DIGIT_GROUPS.sub(_mask_digit_groups, text)
    )


def _mask_digit_groups(match: re.Match[str]) -> str:
    groups = _DIGITS.findall(match[0])
    if len(groups) > 1 and _is_grouped_number(match, groups):
        return "[NUMBER]"
    return _DIGITS.sub(lambda run: "[NUMBER]" if _is_long_number(run[0]) else run[0], match[0])


def _is_long_number(digits: str) -> bool:
    figures = len(digits.rstrip("0"))
    if len(digits) >= _FULL_NUMBER:
        return figures > 1  # 1000000000 is a spore count
    return len(digits) >= _LOCAL_NUMBER and figures > 3 and not _COMPACT_DATE.fullmatch(digits)


def _is_grouped_number(match: re.Match[str], groups: list[str]) -> bool:
    digits = sum(map(len, _DIGITS.findall(_DATE.sub("", match[0]))))
    longest = max(map(len, groups))
    if digits < _FULL_NUMBER:
        return False
    if match[0][0] in "+＋(（" or (int(groups[0][0]) == 0 and longest > 2):
        return True  # a country or area code
    if longest >= _FULL_NUMBER:
        return False  # a whole number beside others, which may be doses
    separators = set(_DIGITS.split(match[0])[1:-1])
    if longest <= 3 and (digits > _FULL_NUMBER or len(separators) > 1):
        return False  # fertiliser grades: 12-61-00 13-00-45
    if longest > 2 and all(_ROUND.fullmatch(group) for group in groups if len(group) > 2):
        return False  # doses and prices: 250-500-1000
    before = match.string[max(match.start() - 20, 0) : match.start()]
    is_named = _AFTER_VARIETY_WORD.search(before) or _BEFORE_UNIT.match(match.string, match.end())
    return longest > 4 or not is_named
