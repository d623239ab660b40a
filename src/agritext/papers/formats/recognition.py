"""Which format a file has, by its content alone."""

import logging
import re
from collections.abc import Callable
from itertools import islice

from agritext.files.columns import Column
from agritext.files.reading import is_binary_table
from agritext.files.source import Source
from agritext.papers.formats import textsum
from agritext.papers.formats.agris import AGRIS
from agritext.papers.formats.bibtex import BIBTEX
from agritext.papers.formats.endnote import ENDNOTE
from agritext.papers.formats.endnote_xml import ENDNOTE_XML
from agritext.papers.formats.fields import Format, Records
from agritext.papers.formats.hash_lines import is_hashed, read_hash_lines
from agritext.papers.formats.medline import MEDLINE
from agritext.papers.formats.paper_xml import PAPER_XML
from agritext.papers.formats.pubmed_xml import PUBMED_XML
from agritext.papers.formats.refworks import REFWORKS
from agritext.papers.formats.ris import RIS
from agritext.papers.formats.tagged import TaggedFormat
from agritext.papers.formats.web_of_science import WEB_OF_SCIENCE

logger = logging.getLogger(__name__)

_LONGEST_SIGNATURE = 200
_XML_FORMATS = (PUBMED_XML, ENDNOTE_XML, AGRIS, PAPER_XML)
_LINE_FORMATS: tuple[Format | TaggedFormat, ...] = (
    RIS,
    MEDLINE,
    WEB_OF_SCIENCE,
    ENDNOTE,
    REFWORKS,
    BIBTEX,
    textsum.TEXTSUM_TEXT,
)


def export_reader(source: Source, abstract: Column) -> Callable[[Source], Records] | None:
    """The reader for a reference export; None for anything else, which may be a table."""
    if textsum.BINARY_SIGNATURE.match(source.read(9)):
        return textsum.read_binary
    if is_binary_table(source):
        return None
    top = top_of(source)
    first_line = top.lstrip().partition("\n")[0]
    # A table's cells may hold anything, a BibTeX entry too.
    is_table = abstract.matches(re.split(r"[,;|\t]", first_line[:5000]))
    if (is_table or first_line.startswith(('{"', "[{"))) and not is_hashed(first_line):
        return None
    if is_hashed(top):
        return read_hash_lines
    formats = _LINE_FORMATS + (_XML_FORMATS if re.search(r"\n[ \t]*<", top) else ())
    found = {match.start(): f for f in formats if (match := f.signature.search(top))}
    if not found:
        return None
    first = found[min(found)]
    if first in _LINE_FORMATS and (line := _line_of_another_format(source, first)):
        logger.warning(
            "%s, line %d: another format seems to start here. Its records are not read; "
            "give them a file of their own.",
            *(source.name, line),
        )
    return first.read


def _line_of_another_format(source: Source, own: Format | TaggedFormat) -> int | None:
    """Anywhere in the file, as `own` would pass over its records in silence."""
    starts = (f.signature.pattern.removeprefix(r"\n") for f in _LINE_FORMATS if f is not own)
    # With the line break in front, the search skips from line to line. Most are then ruled
    # out at a glance: wrapped lines, and tags that open no format.
    search = re.compile(rf"\n(?!      |[A-OQSU-Z])(?:{'|'.join(starts)}|<\?xml )").search
    overlap = "\n"
    for passed, block in enumerate(source.blocks()):
        if found := search(overlap + block):
            before = sum(earlier.count("\n") for earlier in islice(source.blocks(), passed))
            return before + found.string.count("\n", 0, found.start() + 1) - overlap.count("\n") + 1
        overlap = block[-_LONGEST_SIGNATURE:]
    return None


def top_of(source: Source) -> str:
    """The start of the text between line breaks, without a word processor's spaces and dashes."""
    return f"\n{next(source.blocks(), '')}\n".replace("\xa0", " ").replace("–", "-")
