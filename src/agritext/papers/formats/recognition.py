"""Which format a file has, by its content alone."""

import re
from collections.abc import Callable

from agritext.files.columns import Column
from agritext.files.reading import is_binary_table
from agritext.files.source import Source
from agritext.papers.formats import textsum
from agritext.papers.formats.agris import AGRIS
from agritext.papers.formats.bibtex import BIBTEX
from agritext.papers.formats.endnote import ENDNOTE
from agritext.papers.formats.endnote_xml import ENDNOTE_XML
from agritext.papers.formats.fields import Records
from agritext.papers.formats.hash_lines import HASH_LINES
from agritext.papers.formats.medline import MEDLINE
from agritext.papers.formats.paper_xml import PAPER_XML
from agritext.papers.formats.pubmed_xml import PUBMED_XML
from agritext.papers.formats.refworks import REFWORKS
from agritext.papers.formats.ris import RIS
from agritext.papers.formats.web_of_science import WEB_OF_SCIENCE

_XML_FORMATS = (PUBMED_XML, ENDNOTE_XML, AGRIS, PAPER_XML)
_LINE_FORMATS = (RIS, MEDLINE, WEB_OF_SCIENCE, ENDNOTE, REFWORKS, BIBTEX, textsum.TEXTSUM_TEXT)


def export_reader(source: Source, abstract: Column) -> Callable[[Source], Records] | None:
    """The reader for a reference export; None for anything else, which may be a table."""
    if textsum.BINARY_SIGNATURE.match(source.read(9)):
        return textsum.read_binary
    if is_binary_table(source):
        return None
    top = top_of(source)
    first_line = top.lstrip().partition("\n")[0]
    is_hashed = _is_hashed(top)
    # A table's cells may hold anything, a BibTeX entry too.
    is_header = not is_hashed and abstract.matches(re.split(r"[,;|\t]", first_line[:5000]))
    if is_header or (first_line.startswith(('{"', "[{")) and not is_hashed):
        return None
    formats = _LINE_FORMATS + (_XML_FORMATS if re.search(r"\n\s{0,99}<", top) else ())
    found = {match.start(): f.read for f in formats if (match := f.signature.search(top))}
    if found and not (is_hashed and HASH_LINES.signature.search(top, 0, min(found) + 1)):
        return found[min(found)]
    return HASH_LINES.read if is_hashed else None


def top_of(source: Source) -> str:
    """The start of the text, between line breaks."""
    return f"\n{next(source.blocks(), '')}\n"


def _is_hashed(top: str) -> bool:
    lines = [line for line in top.split("\n", 40)[:40] if line.strip()]
    fitting = sum(bool(HASH_LINES.signature.match(f"\n{line}\n")) for line in lines)
    return 0 < len(lines) <= 2 * fitting
