"""RIS, which nearly every database and reference manager exports."""

from agritext.papers.record import Paper

_TYPE_CODES = {
    "article": "JOUR", "book": "BOOK", "chapter": "CHAP", "conference": "CONF",
    "thesis": "THES", "report": "RPRT", "dataset": "DATA", "patent": "PAT",
    "web": "ELEC", "news": "NEWS", "preprint": "UNPB",
}  # fmt: skip


def to_ris(paper: Paper) -> str:
    """One record, with the blank line that ends it."""
    first_page, _, last_page = (paper.pages or "").partition("-")
    lines = [
        ("TY", _TYPE_CODES.get(paper.type or "", "GEN")),
        ("ID", paper.id),
        ("TI", paper.title),
        *(("AU", author) for author in paper.authors),
        ("PY", paper.year),
        ("T2", paper.journal),
        ("VL", paper.volume),
        ("IS", paper.issue),
        ("SP", first_page),
        ("EP", last_page),
        ("DO", paper.doi),
        ("UR", paper.url),
        *(("KW", keyword) for keyword in paper.keywords),
        ("AB", paper.abstract),
    ]
    return "".join(f"{tag}  - {value}\n" for tag, value in lines if value) + "ER  - \n\n"
