"""What goes wrong when a model pieces a Chinese title together from its abstract's words."""

import regex
import rjieba

from agritext.papers.titles.chinese.phrases import is_statement
from agritext.text.normalize import HAN

# 中的应用 (use in) needs its 在, and no title begins or ends with a joining word.
_BROKEN = regex.compile(
    r"^[^在]*[中上]的(?:应用|作用)$|^[的与和及、]|的的|的[与及]|[与及]的|[的、]$|(?<![参涉])[与及]$"
)
_REVIEW = regex.compile("综述|进展|展望")
_REVIEWS = regex.compile(f"{_REVIEW.pattern}|概述|评述|回顾|现状|总结|归纳")
_NEGATION = "[不无非未抗]"


def chinese_fault(title: str, abstract: str) -> str | None:
    """Both are in simplified characters."""
    if _BROKEN.search(title):
        return "a broken phrase"
    if _REVIEW.search(title) and not _REVIEWS.search(abstract):
        return "a review that the abstract is not"
    if is_statement(title) and title not in abstract:
        return "a claim that the abstract lacks"
    terms = [word for word in rjieba.cut(title) if len(word) > 1 and HAN.match(word)]
    if any(_is_negated(term, abstract) and not _is_negated(term, title) for term in terms):
        return "a lost negation"
    return None


def _is_negated(term: str, text: str) -> bool:
    """Wherever it stands, as 线性 (linear) may only stand in 非线性 (nonlinear)."""
    return term in text and not regex.search(f"(?<!{_NEGATION}){regex.escape(term)}", text)
