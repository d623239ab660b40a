"""Papers from tables of abstracts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from agritext.errors import InputError
from agritext.files.cells import Row
from agritext.files.columns import Column, header_key
from agritext.files.limits import ABSTRACT_CHARACTERS, check_length
from agritext.files.paths import expand_paths
from agritext.files.reading import Table, read_table
from agritext.papers.cleaning import is_placeholder, strip_markup
from agritext.papers.record import Paper, stable_id

_DOI = re.compile(r"10\.\d{4,9}/\S+")
_EXPORT_LINE = re.compile(
    r"\s*(?:TY +-|PMID-|PT [A-Z]$|RT [A-Z]|%0 |@\w+\s*\{|<\?xml|<!DOCTYPE|<.*xmlns)"
)
_ABSTRACT_NAMES = ("abstract", "Abstract Note", "AB", "summary", "摘要", "Summary-摘要")
_TITLE_NAMES = ("title", "Article Title", "Document Title", "TI", "标题", "题名", "篇名", "题目")
_DSPACE_FIELDS = {
    "abstract": ("dctermsabstract", "dcdescriptionabstract"),
    "title": ("dctitle", "dctermstitle"),
}


class _TextColumn(Column):
    """DSpace spreads a field over a column for each language: `dc.title`, `dc.title[en_US]`."""

    def matches(self, header: Sequence[str]) -> list[int]:
        return super().matches(header) or self.dspace_positions(header)[:1]

    def dspace_positions(self, header: Sequence[str]) -> list[int]:
        """English first, as the default model reads nothing else."""
        if self.chosen is not None:
            return []
        fields = [header_key(name.partition("[")[0]) for name in header]
        found = [index for index, field in enumerate(fields) if field in _DSPACE_FIELDS[self.role]]
        return sorted(found, key=lambda index: "[en" not in header[index].lower())

    def positions(self, table: Table) -> list[int]:
        own = [table.positions[self.role]] if self.role in table.positions else []
        return own + self.dspace_positions(table.header)


class _IdColumn(Column):
    """Web of Science keeps keywords under `ID`, and a record's id under `UT`."""

    def matches(self, header: Sequence[str]) -> list[int]:
        if self.chosen is None and {"AB", "TI", "ID"} <= set(header):
            return [index for index, name in enumerate(header) if name == "UT"]
        return super().matches(header)


@dataclass(frozen=True)
class TableOptions:
    """How to read a table where its header does not say."""

    abstract_column: str | None = None
    title_column: str | None = None
    id_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class PaperTable:
    """A file's papers, beside the cells that they were read from."""

    header: list[str]
    rows: list[list[str]]
    papers: list[Paper]
    has_ids: bool


def read_papers(
    paths: str | Path | Iterable[str | Path],
    *,
    abstract_column: str | None = None,
    title_column: str | None = None,
    id_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> list[Paper]:
    """Every record of one or several files, in order, also those without an abstract."""
    options = TableOptions(abstract_column, title_column, id_column, sheet, encoding)
    files = expand_paths([paths] if isinstance(paths, str | Path) else paths)
    return [paper for path in files for paper in read_paper_table(path, options).papers]


def read_paper_table(path: Path, options: TableOptions) -> PaperTable:
    abstract = _TextColumn(
        "abstract", _ABSTRACT_NAMES, "--abstract-column", options.abstract_column
    )
    title = _TextColumn(
        "title", _TITLE_NAMES, "--title-column", options.title_column, required=False
    )
    own_id = _IdColumn("id", ("id",), "--id-column", options.id_column, required=False)
    doi = Column("doi", ("doi", "DI", "dc.identifier.doi"), None, required=False)
    table = read_table(
        path, [abstract, title, own_id, doi], sheet=options.sheet, encoding=options.encoding
    )
    titles, abstracts = title.positions(table), abstract.positions(table)
    rows = list(table.rows)
    _refuse_reference_export(table, rows)
    papers = [
        _clean_paper(
            own_id=table.cell(row, "id"),
            title=_first_filled(row, titles, table.source),
            abstract=_first_filled(row, abstracts, table.source),
            doi=table.cell(row, "doi"),
        )
        for row in rows
    ]
    return PaperTable(table.header, [row.cells for row in rows], papers, "id" in table.positions)


def table_of_abstracts(abstracts: Sequence[str]) -> PaperTable:
    """Abstracts that were typed, as if read from a table of one column."""
    for number, abstract in enumerate(abstracts, 1):
        check_length(abstract, ABSTRACT_CHARACTERS, f"Abstract {number}")
    papers = [_clean_paper(abstract=abstract) for abstract in abstracts]
    return PaperTable(["abstract"], [[abstract] for abstract in abstracts], papers, has_ids=False)


def _refuse_reference_export(table: Table, rows: list[Row]) -> None:
    """Read as an abstract a line, it would give a title for every tag."""
    if len(table.header) == 1 and any(_EXPORT_LINE.match(row.cells[0]) for row in rows[:30]):
        raise InputError(
            f"{table.source}: expected a table of abstracts, found a reference export such as "
            "RIS, BibTeX or XML.\nExport the records as CSV or xlsx instead."
        )


def _first_filled(row: Row, positions: list[int], source: str) -> str:
    text = next((row.cells[index] for index in positions if row.cells[index].strip()), "")
    check_length(text, ABSTRACT_CHARACTERS, f"{source}, row {row.number}")
    return text


def _clean_paper(own_id: str = "", title: str = "", abstract: str = "", doi: str = "") -> Paper:
    abstract = strip_markup(abstract)
    found_doi = _DOI.search(doi)
    paper = Paper(
        id=own_id.strip(),
        title=strip_markup(title) or None,
        abstract=None if is_placeholder(abstract) else abstract,
        doi=found_doi[0] if found_doi else None,
    )
    return replace(paper, id=paper.id or stable_id(paper.title, paper.abstract, paper.doi))
