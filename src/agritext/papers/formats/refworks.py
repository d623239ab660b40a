"""RefWorks' tagged text, which CNKI exports."""

from agritext.papers.formats.fields import Fields, split_at_semicolons
from agritext.papers.formats.tagged import tagged_format


def _finish(fields: Fields) -> None:
    if "organizations" in fields:
        fields["organizations"] = split_at_semicolons(fields["organizations"])


REFWORKS = tagged_format(
    start=r"RT [A-Z][a-z]",
    # Listed, as a line of an abstract can start with two capitals too.
    any_tag=(
        r"[ATU]\d|K1|A[BDNV]|C[DLNR]|D[BOS]|ED|F[DV]|I[DPS]|J[FO]|L[AKL]|NO|O[LPT]|P[BP]|R[DT]"
        r"|S[FLNPRT]|UL|VO|vo|W[PTV]|YR"
    ),
    gap=r"(?!\S)",
    tags={
        "type": "RT",
        "id": "ID",
        "title": "T1",
        "abstract": "AB",
        "keywords": "K1",
        "authors": "A1",
        "editors": "A2",
        "organizations": "AD",
        "year": "YR FD",
        "journal": "JF T2 JO",
        "volume": "VO vo",
        "issue": "IS",
        "pages": "SP OP",  # CNKI has the whole range under "other pages"
        "last_page": "OP",
        "doi": "DO",
        "url": "LK UL",
        "publisher": "PB",
        "place": "PP",
        "issn": "SN",
        "classification": "CL",
    },
    finish=_finish,
)
