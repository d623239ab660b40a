"""RIS, which nearly every database and reference manager exports."""

import re

from agritext.papers.formats.tagged import TaggedFormat
from agritext.papers.record import Paper

_TYPE_CODES = {
    "article": "JOUR", "book": "BOOK", "chapter": "CHAP", "conference": "CONF",
    "thesis": "THES", "report": "RPRT", "dataset": "DATA", "patent": "PAT",
    "web": "ELEC", "news": "NEWS", "preprint": "UNPB",
}  # fmt: skip


RIS = TaggedFormat(
    signature=re.compile(r"\nTY {1,3}-.*\n\s*[A-Z][A-Z0-9] {1,3}-"),
    first_tag="TY",
    last_tag="ER",
    has_dash=True,
    item_an_unindented_line=("keywords", "organizations", "url", "issn"),  # as EndNote writes
    tags={
        "type": "TY",
        "id": "ID",
        "title": "TI T1 CT BT ST",
        "abstract": "AB N2",
        "keywords": "KW",
        "authors": "AU A1",
        "editors": "ED A2",
        "organizations": "AD",
        "year": "PY Y1 DA",
        "journal": "JF T2 JO JA J2",
        "volume": "VL VO",
        "issue": "IS",
        "pages": "SP C7",
        "last_page": "EP",
        "doi": "DO DI",
        "links": "M3 L3",
        "url": "UR L2",
        "publisher": "PB PU",
        "place": "CY PP PI",
        "issn": "SN",
        "classification": "CN",
        "pmid": "C2",
    },
)


def to_ris(paper: Paper) -> str:
    """One record, with the blank line that ends it."""
    first_page, _, last_page = (paper.pages or "").partition("-")
    lines = [
        ("TY", _TYPE_CODES.get(paper.type or "", "GEN")),
        ("ID", paper.id),
        ("TI", paper.title),
        *(("AU", author) for author in paper.authors),
        *(("A2", editor) for editor in paper.editors),
        ("PY", paper.year),
        ("T2", paper.journal),
        ("VL", paper.volume),
        ("IS", paper.issue),
        ("SP", first_page),
        ("EP", last_page),
        ("PB", paper.publisher),
        ("CY", paper.place),
        ("SN", paper.issn),
        ("DO", paper.doi),
        ("UR", paper.url),
        ("C2", paper.pmid),
        ("CN", paper.classification),
        *(("AD", organization) for organization in paper.organizations),
        *(("KW", keyword) for keyword in paper.keywords),
        ("AB", paper.abstract),
    ]
    written = (f"{tag}  - {' '.join(str(value).splitlines())}\n" for tag, value in lines if value)
    return "".join(written) + "ER  - \n\n"
