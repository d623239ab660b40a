"""The LaTeX in BibTeX's values, to plain text and back.

Databases leave `%`, `&` and `$` unescaped, which a full LaTeX parser would take for a comment, a
table or a formula, and so lose text. Only commands are handed to one.
"""

import re
from functools import cache, lru_cache
from typing import Any

_ACCENTED = r"""\\(?:["'`^~=.]|[uvHtcdbkr](?![A-Za-z]))\s*(?:\{\s*\\?[A-Za-z]\s*\}|\\?[A-Za-z])"""
_COMMANDS = rf"{_ACCENTED}|\\[A-Za-z]+(?:\{{\}}| )?|\\[~^]\{{\}}|\\.|[{{}}]"
_VERBATIM_TOKEN = re.compile(_COMMANDS, re.DOTALL)
_TOKEN = re.compile(
    rf"{_COMMANDS}|---?|``|''|(?<=[^\W\d]|\.)~(?=\w)"
    r"|\$(?:(?=[^$]*[\\^_<>=])(?![\d\s][^$]*\s[^$]*\s)[^$]{1,200}(?<![\\\s])|\w)\$(?!\d)",
    re.DOTALL,
)
_SCRIPT_MARK = re.compile(r"(?<!\\)[_^]")
_SUPERSCRIPT = re.compile(r"\\textsuperscript\{([-+]?\d+)\}")
_POWER = re.compile(r"(?<!\\)\^(?:\{([-+]?\d+)\}|(\d))")
_NAMED = {
    "\\": "textbackslash", "{": "textbraceleft", "}": "textbraceright",
    "~": "textasciitilde", "^": "textasciicircum",
}  # fmt: skip
_PLAIN = {
    "{": "", "}": "", "~": " ", "--": "–", "---": "—", "``": "“", "''": "”",
    "\\\\": " ", "\\-": "", "\\/": "", "\\,": " ", "\\;": " ", "\\(": "", "\\)": "",
    "\\~{}": "~", "\\^{}": "^", "\\textless": "<", "\\textgreater": ">",
    **{f"\\{name}": character for character, name in _NAMED.items()},
}  # fmt: skip
_SPECIAL = re.compile(r"[\\{}~^$%&#_]|([-`'])(?=\1)")
_SPECIAL_IN_VERBATIM = re.compile(r"[\\{}]")


def from_latex(text: str, verbatim: bool = False) -> str:
    """In a `verbatim` value, such as a URL, only commands and braces mean anything."""
    text = _SUPERSCRIPT.sub(r"<sup>\1</sup>", text)  # for `strip_markup`, which knows exponents
    return (_VERBATIM_TOKEN if verbatim else _TOKEN).sub(lambda token: _plain(token[0]), text)


def to_latex(text: str, verbatim: bool = False) -> str:
    return (_SPECIAL_IN_VERBATIM if verbatim else _SPECIAL).sub(_escaped, text)


def _escaped(special: re.Match[str]) -> str:
    character = special[0]
    if character in _NAMED:
        return f"\\{_NAMED[character]}{{}}"
    return character + "{}" if character in "-`'" else "\\" + character


@lru_cache(maxsize=4096)
def _plain(token: str) -> str:
    if token[0] == "$":
        return from_latex(
            _SCRIPT_MARK.sub("", _POWER.sub(r"<sup>\1\2</sup>", token[1:-1])), verbatim=True
        )
    for spelling in (token, token.removesuffix("{}").rstrip()):
        if spelling in _PLAIN:
            return _PLAIN[spelling]
    if len(token) == 2 and not token[1].isalpha():
        return token[1]
    if re.fullmatch(_ACCENTED, token):
        return _converter().latex_to_text(re.sub(r"\\([ij])\b", r"\1", token))
    # A symbol has a fixed text. Other commands, such as \textit, go and leave their argument.
    known = _converter().latex_context.get_macro_spec(token.strip("\\{} "))
    symbol = getattr(known, "simplify_repl", None)
    if not isinstance(symbol, str) or "%" in symbol:
        return ""
    # TeX swallows the space after a command, which is meant only inside a word: Stra\ss e.
    return symbol + " " * (token.endswith(" ") and not "\xc0" <= symbol <= "\u017f")


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()
