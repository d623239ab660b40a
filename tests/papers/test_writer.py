import re

import ctranslate2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from agritext import InputError, TitleWriter
from agritext.papers.titles.selection import select_sentences
from agritext.papers.titles.seq2seq import Seq2SeqDecoder, Seq2SeqSettings
from agritext.runtime.pretrained import converted

SMALL_MODEL = "google/flan-t5-small"
MULCH = (
    "Rain is scarce. We tested straw mulch on sorghum yield and soil water in Niger. "
    "Straw mulch kept the soil cool. Sorghum yield rose by 18%. Soil water lasted longer."
)
GLUCAN = (
    "We studied the effect of elevated CO₂ on β-glucan in barley grain. Elevated CO₂ lowered "
    "β-glucan in all barley cultivars. Breeders should select for β-glucan under elevated CO₂."
)
GENE = (
    "We cloned ZqWRKY83, a transcription factor of Zizania quorvata. ZqWRKY83 confers salt "
    "tolerance in Zizania quorvata. Plants without ZqWRKY83 died in saline soil."
)
CHINESE = "今年雨水多。研究了氮肥对水稻产量和稻米品质的影响。氮肥提高了水稻产量。稻米品质略降。"
SPANISH = (
    "Se estudió el efecto del riego en el rendimiento de la papa en los Andes. "
    "El riego por goteo elevó el rendimiento de las tres variedades."
)
FRENCH = (
    "Le compost a été testé sur des parcelles de sorgho dans la région de Ségou. "
    "Le rendement du sorgho a doublé sur les sols pauvres."
)


@pytest.fixture(scope="module")
def small():
    return TitleWriter.load(SMALL_MODEL, threads=2, device="cpu")


@pytest.fixture(params=["lead", "textrank", "small"])
def writer(request):
    if request.param == "small":
        return request.getfixturevalue("small")
    return TitleWriter.load(request.param)


def test_lead_takes_the_first_sentence_and_textrank_the_central_one():
    assert TitleWriter.load("lead").write([MULCH, CHINESE]) == ["Rain is scarce.", "今年雨水多。"]
    english, chinese = TitleWriter.load("textrank").write([MULCH, CHINESE])
    assert english.startswith("We tested straw mulch")
    assert chinese.startswith("研究了氮肥")


def test_a_missing_abstract_gives_none_and_harms_no_other(writer):
    missing = ["", "  ", None, float("nan"), "[No abstract available]", "© 2019 Elsevier B.V."]
    assert writer.write([*missing, MULCH]) == [None] * len(missing) + writer.write([MULCH])
    assert writer.write([]) == []


def test_markup_and_a_copyright_notice_change_no_title(writer):
    exported = f"<p>{MULCH}</p> © 2019 Elsevier B.V. All rights reserved."
    assert writer.write([exported]) == writer.write([MULCH])


def test_titles_differ_and_do_not_depend_on_the_order_of_the_abstracts(writer):
    titles = writer.write([MULCH, GLUCAN, GENE])
    assert len(set(titles)) == 3
    assert writer.write([GENE, GLUCAN, MULCH]) == titles[::-1]


def test_only_int8_rounding_lets_a_title_depend_on_the_rest_of_the_batch():
    exact = Seq2SeqSettings(compute_type="float32")
    decoder = Seq2SeqDecoder(converted(SMALL_MODEL), exact, threads=1, device="cpu")
    beside_long = decoder.decode([[MULCH], [GENE, GLUCAN] * 20], beam=4, retry=False)
    assert beside_long[:1] == decoder.decode([[MULCH]], beam=4, retry=False)


def test_more_candidates_leave_the_best_title_as_it_was(writer):
    [suggestion] = writer.suggest([MULCH], candidates=5)
    assert len(set(suggestion.candidates)) == 5
    assert [suggestion.generated] == writer.write([MULCH])


def test_a_model_keeps_symbols_and_unseen_names(small):
    glucan, gene = small.suggest([GLUCAN, GENE])
    assert glucan.method == gene.method == SMALL_MODEL
    assert "CO₂" in glucan.generated
    assert "β-glucan" in glucan.generated
    assert "ZqWRKY83" in gene.generated


def test_no_candidate_has_a_number_that_the_abstract_lacks(small):
    [suggestion] = small.suggest([MULCH], candidates=10)
    assert set(re.findall(r"\d+", " ".join(suggestion.candidates))) <= {"18"}


@pytest.mark.parametrize(
    ("abstract", "why"), [(SPANISH, "language"), (FRENCH, "language"), ("Rice blast.", "short")]
)
def test_what_the_model_cannot_read_gets_its_key_sentence_marked(small, abstract, why):
    [suggestion] = small.suggest([abstract])
    assert [suggestion.generated] == TitleWriter.load("textrank").write([abstract])
    assert suggestion.method == "key sentence"
    assert why in suggestion.note


def test_an_english_model_leaves_chinese_to_the_phrases(small):
    assert small.suggest([CHINESE], 3) == TitleWriter.load("phrases").suggest([CHINESE], 3)


def test_a_chinese_file_needs_no_download(run, write_csv, monkeypatch):
    monkeypatch.setattr("agritext.papers.titles.writer.converted", pytest.fail)
    file = write_csv("zh.csv", [("title", "abstract"), ("甲", CHINESE), ("乙", "")])
    records = run("papers", "titles", file, "--json").records
    assert [record["method"] for record in records] == ["phrases", None]


def test_quick_reads_less_and_is_checked_all_the_same(small, monkeypatch):
    monkeypatch.setattr("agritext.papers.titles.writer.DEFAULT_MODEL", SMALL_MODEL)
    quick = TitleWriter.load("quick", device="cpu")
    found = quick.suggest([GLUCAN, SPANISH, CHINESE])
    assert [each.method for each in found] == ["quick", "key sentence", "phrases"]
    assert "β-glucan" in found[0].generated
    read, whole = (w._method.decoder.source_tokens([MULCH, GENE] * 9) for w in (quick, small))
    assert 2 * len(read) < len(whole)


def test_text_from_a_pdf_gives_the_same_title(writer):
    pasted = MULCH.replace("sorghum", "sor-\nghum").replace("tested", "test-\r\ned")
    assert writer.suggest([pasted], 2) == writer.suggest([MULCH], 2)


def test_beam_width_one_is_greedy_decoding():
    folder, defaults = converted(SMALL_MODEL), Seq2SeqSettings()
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    translator = ctranslate2.Translator(str(folder), compute_type="auto")
    steps = translator.generate_tokens(
        tokenizer.encode(defaults.prompt + MULCH).tokens,
        min_decoding_length=defaults.fewest_title_tokens,
    )
    greedy = tokenizer.decode([step.token_id for step in steps])
    assert TitleWriter.load(SMALL_MODEL, beam=1).write([MULCH]) == [greedy.rstrip(".: ")]


@pytest.mark.parametrize("model", ["models/mine", "textrnk", ""])
def test_a_mistyped_model_is_never_downloaded(model, monkeypatch):
    monkeypatch.setattr("agritext.runtime.pretrained.fetch", pytest.fail)
    with pytest.raises(InputError, match="no such model folder"):
        TitleWriter.load(model)


def test_misuse_is_refused():
    lead = TitleWriter.load("lead")
    with pytest.raises(TypeError, match="list"):
        lead.write(MULCH)
    with pytest.raises(InputError, match="100,000"):
        lead.write(["a" * 100_001])
    with pytest.raises(InputError, match="candidates"):
        lead.suggest([MULCH], candidates=0)


def test_a_long_abstract_keeps_its_opening_and_aim_before_its_figures():
    opening, aim = "Lime corrects acid soil.", "This study tested lime on acid soil."
    sentences = [opening, "Plots were 4 by 6 m.", "Means were 3, 5, 8 and 9.", aim, "It rained."]
    assert select_sentences(sentences, [10] * 5, budget=20) == [opening, aim]


@settings(derandomize=True, deadline=None)
@given(st.text(alphabet="Rice soil.。水稻1 "), st.sampled_from(["lead", "textrank"]))
def test_a_picked_sentence_is_the_abstracts_own(abstract, model):
    [title] = TitleWriter.load(model).write([abstract])
    assert title is None or title in " ".join(abstract.split())
