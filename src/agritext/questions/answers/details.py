"""The other columns of a call log: when, where, and what must not be kept."""

import logging
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

import numpy as np

from agritext.files.columns import header_key
from agritext.runtime.arrays import Floats
from agritext.text.normalize import normalize

logger = logging.getLogger(__name__)

_DATE_HEADERS = (
    re.compile(
        r"(call|query|question|answer|created|asked)?(date|datetime|timestamp)|(created|asked|answered)(on|at)?|.*日期"
    ),
    re.compile(r"(call)?time|.*时间"),
    re.compile(r"year|年份?"),
)
_PLACE_HEADER = re.compile(
    r"(place|location|region|country|state|province|district|county|block|city|town|village)(name)?"
    r"|地[区点]|区域|省份?|城?市|区?县|乡镇|村"
)
_PERSONAL_HEADER = re.compile(
    r"^(first|last|full|sur|user)?name$|^farmer(s?name|id)?$|caller|phone|mobile|contact|mail|address"
    r"|aadha|姓名|电话|手机|身份证|邮箱|[地住]址|联系|来电人|农户"
)
_DAY_AND_MONTH = re.compile(r"(\d\d?)[./-](\d\d?)[./-]\d\d")
_SECONDS_A_DAY, _SPREADSHEET_DAY_OF_1970 = 86_400, 25_569


def shareable(details: Mapping[str, Sequence[str]]) -> dict[str, Sequence[str]]:
    return {n: v for n, v in details.items() if not _PERSONAL_HEADER.search(header_key(n))}


def date_column(names: Sequence[str]) -> str | None:
    return next((n for kind in _DATE_HEADERS for n in names if kind.fullmatch(header_key(n))), None)


def place_columns(names: Sequence[str]) -> list[str]:
    return [name for name in names if _PLACE_HEADER.fullmatch(header_key(name))]


def moments(dates: Sequence[str], column: str) -> Floats:
    """Seconds since 1970 for each date; minus infinity where there is none."""
    distinct_dates = {date: normalize(date).strip() for date in dates}
    day_first = _is_day_first(list(distinct_dates.values()), column)
    seconds = {date: _moment(text, day_first) for date, text in distinct_dates.items()}
    if unread := [
        date for date, text in distinct_dates.items() if text and seconds[date] == -np.inf
    ]:
        logger.warning(
            '%s: "%s" is not a date; such rows count as the oldest.', column, unread[0][:4] + "..."
        )
    return np.array([seconds[date] for date in dates])


def _is_day_first(dates: Sequence[str], column: str) -> bool:
    pairs = [(int(m[1]), int(m[2])) for date in dates if (m := _DAY_AND_MONTH.match(date))]
    if any(second > 12 for _, second in pairs):
        return False
    if any(first != second for first, second in pairs) and max(pairs)[0] <= 12:
        logger.warning(
            "%s: dates such as %02d/%02d could be read either way; the day is taken to come "
            "first. Write them as 2024-12-31 to be sure.",
            *(column, *max(pairs)),
        )
    return True


def _moment(text: str, day_first: bool) -> float:
    from dateutil import parser

    if re.fullmatch(r"\d{5}(\.\d+)?", text):  # a spreadsheet's day number
        return (float(text) - _SPREADSHEET_DAY_OF_1970) * _SECONDS_A_DAY
    if re.fullmatch(r"1\d{9}(\d{3})?", text):  # Unix seconds or milliseconds
        return float(text[:10])
    try:
        moment = datetime.fromisoformat(text.upper())
    except ValueError:
        plain = re.sub("[年月]", "-", text).replace("日", " ").strip("- ")
        try:
            year_first = plain[:4].isdigit()
            moment = parser.parse(
                plain,
                default=datetime(1970, 1, 1),
                dayfirst=day_first and not year_first,
                ignoretz=True,
            )
        except (ValueError, OverflowError):
            return -np.inf
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
