import pytest

from agritext import InputError, read_papers


@pytest.fixture
def read(tmp_path):
    def read_text(text, name="papers.csv", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_papers(tmp_path / name, **options)

    return read_text


@pytest.mark.parametrize(
    "header",
    [
        "Title,Abstract",
        "dc.title,dcterms.abstract",
        "dc.title[en_US],dc.description.abstract[en_US]",
        "Title,Abstract Note",
        "Article Title,Abstract",
        "TI,AB",
        "题名,摘要",
    ],
)
def test_usual_headers_are_found(read, header):
    [paper] = read(f"{header}\n<i>Oryza</i> roots,Roots &amp; shoots grew.\n")
    assert (paper.title, paper.abstract) == ("Oryza roots", "Roots & shoots grew.")


def test_a_dspace_field_split_by_language_is_read_as_one(read):
    papers = read(
        "dc.title,dc.title[en_US],dc.description.abstract[],dc.description.abstract[en_US]\n"
        "Oats,,Oats grew.,\n,Rye,,Rye grew.\n"
    )
    assert [(p.title, p.abstract) for p in papers] == [("Oats", "Oats grew."), ("Rye", "Rye grew.")]


def test_a_record_without_an_abstract_keeps_its_place(read):
    papers = read("title,abstract\nA,\nB,[No abstract available]\n,Oats grew.\n")
    assert [(p.title, p.abstract) for p in papers] == [
        ("A", None),
        ("B", None),
        (None, "Oats grew."),
    ]


def test_an_own_id_is_kept_as_written(read):
    assert read("id,abstract\n007,Oats grew.\n")[0].id == "007"


def test_a_made_id_depends_on_the_record_and_not_on_its_file(read):
    oats, rye = read("abstract\nOats grew.\nRye grew.\n")
    assert oats.id != rye.id
    assert read('{"abstract": "Rye grew."}\n', "other.jsonl")[0].id == rye.id


def test_a_made_id_does_not_depend_on_how_accents_are_encoded(read):
    composed, decomposed = read("abstract\nS\u00e3o Paulo.\nSa\u0303o Paulo.\n")
    assert composed == decomposed


def test_web_of_science_keywords_are_no_id(read):
    [paper] = read("TI\tID\tAB\tUT\nOats\tYIELD; SOIL\tOats grew.\tWOS:1\n", "savedrecs.txt")
    assert paper.id == "WOS:1"


@pytest.mark.parametrize("text", ["TY  - JOUR\nTI  - Oats\nER  - \n", "@article{a,\nyear = 1}\n"])
def test_a_reference_export_is_not_taken_for_an_abstract_a_line(read, text):
    with pytest.raises(InputError, match="CSV"):
        read(text, "export.txt")


def test_one_doi_gives_one_id(read):
    one, other = read("abstract,DOI\nOats.,10.1000/AB\nOats grew.,https://doi.org/10.1000/ab\n")
    assert one.id == other.id


def test_unusual_columns_can_be_named(read):
    text = "key,heading,body\nk1,Oats,Oats grew.\n"
    with pytest.raises(InputError, match="--abstract-column"):
        read(text)
    [paper] = read(text, abstract_column="body", title_column="heading", id_column="key")
    assert (paper.id, paper.title, paper.abstract) == ("k1", "Oats", "Oats grew.")


def test_an_overlong_abstract_is_refused_by_row(read):
    with pytest.raises(InputError, match="row 3"):
        read("title,abstract\nA,Short.\nB," + "word " * 20_001)
