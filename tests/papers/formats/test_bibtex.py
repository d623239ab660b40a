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
