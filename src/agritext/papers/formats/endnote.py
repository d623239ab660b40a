"""EndNote's tagged text (.enw), also as CNKI and Google Scholar write it."""

from agritext.papers.formats.fields import Fields, split_at_semicolons
from agritext.papers.formats.tagged import split_lines, tagged_format


def _finish(fields: Fields) -> None:
    split_lines(fields, "keywords", "organizations", "url", "issn")
    if "organizations" in fields:
        fields["organizations"] = split_at_semicolons(fields["organizations"])


ENDNOTE = tagged_format(
    start=r"%0(?:(?= +\S)|(?<=\n\n%0)(?=\s))",  # with a type, or after a blank line
    any_tag=r"%\S",
    gap=r"(?!\S)",
    tags={
        "type": "%0",
        "title": "%T",
        "abstract": "%X",
        "keywords": "%K",
        "authors": "%A",
        "editors": "%E",
        "organizations": "%+",
        "year": "%D %8",
        "journal": "%J %B",
        "volume": "%V",
        "issue": "%N",
        "pages": "%P",
        "doi": "%R",
        "url": "%U",
        "publisher": "%I",
        "place": "%C",
        "issn": "%@",
    },
    finish=_finish,
)
