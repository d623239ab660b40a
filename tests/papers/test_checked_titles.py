"""The step after decoding, with a model that says what each test tells it to."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agritext import TitleWriter
from agritext.papers.titles.checks import TitleCheck
from agritext.papers.titles.neural import CheckedModel
from agritext.papers.titles.pasted import mend_words

ABSTRACT = (
    "Elevated CO₂ changed δ13C and β-glucan in Triticum × Secale hybrids. "
    "The gene OsWRKY45 raised grain yield by 12.5% in 3 seasons at 40 µg zinc. "
    "Both α-amylase and β-amylase fell, unlike in Beta vulgaris from São Paulo. "
    "The G×E effect on grain yield was small."
)


class ScriptedDecoder:
    def __init__(self, first, second):
        self.titles = {False: list(first), True: list(second)}
        self.sources = []

    def decode(self, abstracts, beam, retry):
        self.sources += abstracts
        return [self.titles[retry] for _ in abstracts]

    def knows(self, character):
        return character.isascii()

    def is_rare(self, word):
        return word.lower().startswith("vulg")


def suggest(*first, second=(), abstract=ABSTRACT, candidates=1):
    writer = TitleWriter(CheckedModel("scripted", ScriptedDecoder(first, second), beam=4))
    return writer.suggest([abstract], candidates)[0]


@pytest.mark.parametrize("species", ["Triticum vulgaris", "Zea mays", "T. vulgaris", "Beta alba"])
def test_a_species_must_be_the_abstracts_in_both_halves(species):
    fine = "Grain yield of B. vulgaris hybrids"
    assert suggest(f"Grain yield of {species} hybrids", fine).generated == fine


@pytest.mark.parametrize(
    ("title", "is_right"),
    [
        ("Yield Of Oryza Aestivum", False),
        ("Yield Of Oryza Sativa In China", True),
        ("Winter canola yield in China", True),
        ("China canola yield", True),
    ],
)
def test_species_are_told_from_crops_and_places_in_any_case(title, is_right):
    abstract = "Oryza sativa, Triticum aestivum and canola gave a high yield in winter in China."
    assert (suggest(title, abstract=abstract).generated == title) == is_right


def test_the_model_reads_symbols_spelt_out():
    decoder = ScriptedDecoder([], [])
    TitleWriter(CheckedModel("scripted", decoder, beam=4)).write([ABSTRACT])
    assert "CO2 changed delta13C and beta-glucan in Triticum x Secale" in decoder.sources[0][0]


@pytest.mark.parametrize(
    ("written", "restored"),
    [
        ("Elevated CO2 and delta13C in hybrids", "Elevated CO₂ and δ13C in hybrids"),
        ("Elevated CO and 13C in hybrids", "Elevated CO₂ and δ13C in hybrids"),
        ("Beta-glucan in Triticum x Secale", "β-glucan in Triticum × Secale"),
        ("Grain beta glucans of hybrids", "Grain β-glucans of hybrids"),
        ("Grain glucan of hybrids", "Grain β-glucan of hybrids"),
        ("Grain -glucan of hybrids", "Grain β-glucan of hybrids"),
        ("Grain β-glucan of hybrids", "Grain β-glucan of hybrids"),
        ("Yield at 40 mug zinc", "Yield at 40 µg zinc"),
        ("Yield at 40 g zinc", "Yield at 40 µg zinc"),
        ("GxE effect on alpha-amylase", "G×E effect on α-amylase"),
        ("Beta vulgaris from Sao Paulo.", "Beta vulgaris from São Paulo"),
    ],
)
def test_symbols_come_back_as_the_abstract_has_them(written, restored):
    assert suggest(written).generated == restored


@pytest.mark.parametrize(
    "bad",
    [
        "Grain yield of <unk> hybrids",
        "Grain yield and grain yield of hybrids",
        "Grain yield of hybrids hybrids",
        "Grain yield of hybrids in 2019",
        "Grain yield of hybrids rose by 12%",
        "Grain yield of hybrids in five seasons",
        "OsWRK45 raised grain yield",
        "Grain yield of Beta vulgarum",
        "Grain amylase of hybrids",
        "A review of recent literature",
        "",
    ],
)
def test_a_faulty_title_gives_way_to_the_next(bad):
    good = "OsWRKY45 raised grain yield by 12.5% in three seasons"
    assert suggest(bad, good).generated == good
    assert suggest(bad, second=[good]).generated == good


def test_when_every_title_fails_the_key_sentence_is_given_and_marked():
    suggestion = suggest("Grain yield in 2019")
    assert suggestion.generated in ABSTRACT
    assert suggestion.method == "key sentence"
    assert "number" in suggestion.note


def test_a_key_sentence_repeats_no_phrase_either():
    assert suggest(abstract="rice blast " * 50).generated == "rice blast"


def test_candidates_differ_in_more_than_case_and_punctuation():
    suggestion = suggest(
        "Zinc and grain yield", "Zinc and Grain Yield.", second=["Yield of hybrids"], candidates=3
    )
    assert suggestion.candidates == ("Zinc and grain yield", "Yield of hybrids")


def test_candidates_differ_in_more_than_plurals_and_small_words():
    same = ["Zinc in hybrid grain", "Zinc in the hybrid grains", "Hybrid grain zinc"]
    assert suggest(*same, "Yield of hybrids", candidates=3).candidates == (
        same[0],
        "Yield of hybrids",
    )


CHINESE = "在湖南省研究了三个水稻品种对二十五份菌株的抗性。我国的稻瘟病很重，试验做了2年。"


@pytest.mark.parametrize(
    ("title", "fault"),
    [
        ("湖南三个水稻品种的抗性", None),
        ("湖南省3个水稻品种对25份菌株的抗性", None),
        ("中国水稻品种对菌株的两年试验", None),
        ("一种水稻品种对菌株的抗性", None),
        ("湖南三個水稻品種的抗性", None),
        ("湖南五个水稻品种的抗性", "a number"),
        ("水稻品种对十五份菌株的抗性", "a number"),
        ("黑龙江三个水稻品种的抗性", "a place"),
        ("越南三个水稻品种的抗性", "a place"),
        ("湖南三个小麦品种对菌株的抗性", "a crop"),
    ],
)
def test_the_checks_read_chinese(title, fault):
    found = TitleCheck(CHINESE, is_rare=lambda word: False).fault(title)
    assert found == (fault and f"{fault} that the abstract lacks")


@pytest.mark.parametrize(
    ("title", "is_right"),
    [
        ("Corn yield on acid soil in Kenya", True),
        ("Cereal yield on acid soil", True),
        ("Wheat yield on acid soil", False),
        ("Maize yield on acid soil in India", False),
    ],
)
def test_a_crop_or_country_must_be_the_abstracts_by_some_name(title, is_right):
    abstract = "Lime raised the yield of maize on an acid soil in Kenya."
    assert (suggest(title, abstract=abstract).generated == title) == is_right


def test_no_model_gives_a_spanish_abstract_a_half_english_title():
    abstract = "Se midio el efecto del riego en el rendimiento de la papa en los valles."
    spanish = "Efecto del riego en la papa"
    assert suggest("Effect of riego en la papa", spanish, abstract=abstract).generated == spanish


@pytest.mark.parametrize(
    ("pasted", "mended"),
    [
        ("fertil-\nizer and ferti- lizer", "fertilizer and fertilizer"),
        ("drought-\ntolerant lines", "drought-tolerant lines"),
        ("rhizo-\nbacteria and Azospi-\nrillum", "rhizobacteria and Azospirillum"),
        ("inter-\ncrop or inter-crop", "inter-crop or inter-crop"),
        ("N- fixing and ABA-\ndependent", "N-fixing and ABA-dependent"),
        ("short- and long-term - or not", "short- and long-term - or not"),
        ("irri\u00ad\ngated \ufb01elds", "irrigated fields"),
    ],
)
def test_words_that_a_pdf_broke_are_mended(pasted, mended):
    assert mend_words(pasted) == mended


@settings(derandomize=True, deadline=None)
@given(st.text(), st.text())
def test_no_abstract_or_model_output_breaks_the_step(abstract, written):
    suggestion = suggest(written, abstract=f"{ABSTRACT} {abstract}")
    assert suggestion.generated
    assert "<unk>" not in suggestion.generated


@pytest.mark.parametrize(
    "title", ["Grain yield of hybrids (B. vulgaris", 'Grain yield of "hybrids']
)
def test_a_title_closes_its_brackets(title):
    fine = "The hybrids’ grain yield (B. vulgaris)"
    assert suggest(title, fine).generated == fine


@pytest.mark.parametrize(
    ("title", "fault"),
    [
        ("氮肥在水稻栽培中的应用", None),
        ("水稻产量的非线性模型", None),
        ("氮肥水稻栽培中的应用", "a broken phrase"),
        ("水稻栽培的与产量", "a broken phrase"),
        ("水稻栽培研究综述", "a review that the abstract is not"),
        ("氮肥显著提高水稻产量", "a claim that the abstract lacks"),
        ("水稻产量的线性模型", "a lost negation"),
        ("“水稻产量的非线性模型", "an open bracket"),
    ],
)
def test_a_chinese_title_is_whole_and_says_no_more_than_its_abstract(title, fault):
    abstract = "研究了氮肥在水稻栽培中的应用,建立了水稻产量的非线性模型。氮肥未显著提高水稻产量。"
    assert TitleCheck(abstract, lambda word: False).fault(title) == fault


@pytest.mark.parametrize(
    ("title", "is_right"),
    [
        ("Stem rust in a wheat barley line", False),
        ("Stem rust in wheat and barley", True),
        ("Stem rust in the cereal barley", True),
    ],
)
def test_two_crops_are_not_run_into_one(title, is_right):
    abstract = (
        "Stem rust threatens wheat and barley. We mapped resistance in a line of that cereal."
    )
    assert (suggest(title, abstract=abstract).generated == title) == is_right


@pytest.mark.parametrize(
    ("title", "fault"),
    [
        ("Fertilization of sorghum on dry plots", "a practice that the abstract lacks"),
        ("Glyphosate and sorghum on dry plots", "a chemical that the abstract lacks"),
        ("Anthracnose of sorghum on dry plots", "a problem that the abstract lacks"),
        ("Mulching of sorghum in plots and plots", "a repeated phrase"),
        ("Mulching of sorghun on dry plots", "a name that the abstract lacks"),
        ("Mulching of sorghum (sorghum) on dry plots", "a repeated phrase"),
        ("Mulching of sorghum (Sorghum bicolor) on dry plots", None),
        ("Mulching of sorghum on dry plots", None),
    ],
)
def test_a_title_adds_no_practice_chemical_or_problem(title, fault):
    abstract = "We tested mulch on Sorghum bicolor in dry plots."
    assert TitleCheck(abstract, lambda word: False).fault(title) == fault
