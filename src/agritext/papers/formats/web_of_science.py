"""Web of Science's plain text. Its tab-delimited export is a table with the same tags."""

import re

from agritext.papers.formats.fields import Fields, split_at_semicolons
from agritext.papers.formats.tagged import split_lines, tagged_format

TAGS = {
    "type": "DT PT",
    "id": "UT",
    "title": "TI",
    "abstract": "AB",
    "keywords": "DE ID",
    "authors": "AF AU CA",
    "editors": "BE",
    "organizations": "C1",
    "year": "PY EA",
    "journal": "SO",
    "volume": "VL",
    "issue": "IS",
    "pages": "BP AR",
    "last_page": "EP",
    "doi": "DI",
    "publisher": "PU",
    "place": "PI",
    "issn": "SN EI BN",
    "classification": "WC SC",
    "pmid": "PM",
}
_ITS_AUTHORS = re.compile(r"(?:^|(?<=;))\s*\[[^\[\]]*\]")


def addresses(text: str) -> list[str]:
    """`[Li, X; Rao, A] Univ A; [Li, X] Univ B` without the names."""
    return split_at_semicolons([_ITS_AUTHORS.sub("", text)])


def _finish(fields: Fields) -> None:
    split_lines(fields, "authors", "editors", "organizations")
    if lines := fields.get("organizations"):
        fields["organizations"] = [a.rstrip(". ") for line in lines for a in addresses(line)]


WEB_OF_SCIENCE = tagged_format(
    start=r"PT [A-Z](?= *\n)",
    end="ER",
    any_tag=r"[A-Z][A-Z0-9]",
    gap=r"(?!\S)",
    tags=TAGS,
    finish=_finish,
)
