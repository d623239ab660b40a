import pytest

from agritext.papers.cleaning import strip_markup
from agritext.papers.formats.bibtex import to_bibtex
from agritext.papers.formats.latex import from_latex
from agritext.papers.record import Paper


def test_a_key_or_a_field_twice_loses_nothing(read):
    papers = read("@book{a, title={Oats}, url={x}, url={y}}\n@book{a, title={Rye}}\n")
    assert [(paper.id, paper.title) for paper in papers] == [("a", "Oats"), ("a", "Rye")]


@pytest.mark.parametrize("broken", ["@book{b, title={Rye}", "@book{b title={Rye}}", "title={Rye}}"])
def test_a_broken_entry_is_reported_by_line(read, caplog, broken):
    papers = read(f"@book{{a,\ntitle={{Oats}}}}\n{broken}\n\n@book{{c, title={{Teff}}}}\n")
    assert [paper.title for paper in papers] == ["Oats", "Teff"]
    assert "export.txt, line 3: a record is left out" in caplog.text


def test_braces_keep_an_organization_one_author(read):
    [paper] = read("@misc{a, author={{Food and Farm Office} and Doe, Jane and others}}")
    assert paper.authors == ("Food and Farm Office", "Doe, Jane")


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"{\"o} \"{o} \'e \c{c} {\v s} \'{\i} {\o} Stra\ss e", "ö ö é ç š í ø Straße"),
        (r"\emph{Oryza} {\it sativa} {DNA}", "Oryza sativa DNA"),
        (
            r"CO$_2$, $\delta^{13}$C, ha$^{-1}$, 5 $\mu$g, H\textsubscript{2}O",
            "CO2, δ13C, ha-1, 5 μg, H2O",
        ),
        (r"5\% \& 6% & more", "5% & 6% & more"),
        ("US$5 to US$ 10, where P < 0.05, or $20", "US$5 to US$ 10, where P < 0.05, or $20"),
        ("E.~coli fell by ~40", "E. coli fell by ~40"),
    ],
)
def test_latex_becomes_its_text_and_loses_none(latex, plain):
    assert strip_markup(from_latex(latex)) == plain


def test_written_keys_are_fit_and_unique():
    entries = to_bibtex([Paper("a b"), Paper("A-b"), Paper("a-b-2")])
    keys = [entry.partition("\n")[0] for entry in entries]
    assert keys == ["@misc{a-b,", "@misc{A-b-2,", "@misc{a-b-2-2,"]


CHAPTERS = """@string{press = {Field Press}}
@proceedings{early, title = {Oat Days}, year = 2001}
@inproceedings{a, title = {Oats}, crossref = {Days}, pages = {1--5}}
@inproceedings{b, title = {Rye}, crossref = "days", year = 2020}
@inproceedings{c, title = {Teff}, crossref = {early}}
@proceedings{days, title = {Grain Days 2019}, booktitle = {Grain Days}, editor = {Doe, Jane},
  year = 2019, publisher = press, doi = {10.1000/days}, abstract = {All the talks.}}
"""


def test_a_crossref_gives_what_a_citation_lacks_and_no_identity(read, caplog):
    _, oats, rye, teff, days = read(CHAPTERS)
    assert (oats.id, oats.title, oats.journal, oats.year) == ("a", "Oats", "Grain Days", 2019)
    assert (oats.editors, oats.publisher, oats.pages) == (("Doe, Jane",), "Field Press", "1-5")
    assert (oats.doi, oats.abstract, days.doi) == (None, None, "10.1000/days")
    assert (rye.year, rye.journal) == (2020, "Grain Days")
    assert (teff.year, teff.journal) == (2001, "Oat Days")
    assert not caplog.text


def test_crossrefs_may_be_nested_circular_or_missing(read, caplog):
    papers = read(
        "@inbook{a, crossref={b}}\n@book{b, title={Oats}, crossref={c}}\n"
        "@mvbook{c, year=2019, crossref={b}}\n@inbook{d, title={Rye}, crossref={gone}}"
    )
    assert [(p.title, p.year) for p in papers[::3]] == [("Oats", 2019), ("Rye", None)]
    assert "line 4: its crossref, gone, is not in this file" in caplog.text


@pytest.mark.parametrize(
    ("entry", "field", "value"),
    [
        ("@book{a, title={Oats}, subtitle={A guide}}", "title", "Oats: A guide"),
        ('@book{a, title="Line #2" # " of oats"}', "title", "Line #2 of oats"),
        ("@book{a, author={Jane Doe And Li Si}}", "authors", ("Jane Doe", "Li Si")),
        ("@article{a, document_type={Book Chapter}, source={Scopus}}", "type", "chapter"),
        ("@string{s={%s}}\n@book{a, abstract=s}" % ("oat" * 500), "abstract", "oat" * 500),
        ("@book(a, title={Oats (naked)})", "title", "Oats (naked)"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_field_is_read_as_bibtex_and_biblatex_mean_it(read, entry, field, value):
    assert getattr(read(entry)[0], field) == value
