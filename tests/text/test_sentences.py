import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agritext.text.sentences import split_sentences


@pytest.mark.parametrize(
    "sentence",
    [
        "Manure carried E. coli into the ditch.",
        "We grew rice cv. IR64 and wheat var. Kalyan.",
        "Okafor et al. found the same.",
        "Okafor et al. (2019) and Li et al. 2020 disagree.",
        "Yields rose (Fig. 2) in plot No. 7.",
        "Lime at 0.5 t ha-1 was enough.",
        "Blight (Xanthomonas oryzae pv. Oryzae) spread, e.g. Punjab vs. Sindh.",
        "Soybean, Glycine max (L.) Merr., grows in the U.S. Midwest.",
        "Fusarium spp. and Ae. tauschii were studied by J. R. Okafor.",
        "施氮量为0.5 t/hm2时，E. coli 数量下降；产量不变。",
    ],
)
def test_abbreviations_and_decimals_end_no_sentence(sentence):
    assert split_sentences(f"{sentence} Rain fell.") == [sentence, "Rain fell."]


@pytest.mark.parametrize(
    "sentences",
    [
        ["We added 40 kg N.", "The crop lodged."],
        ["It was Fusarium spp.", "These strains spread."],
        ["Leaves lacked Ca.", "Roots did not."],
        ["Yield was 4 t ha-1.", "12 plots failed."],
        ["Does it pay?", "Yes!", 'They call it "push-pull."', "It works."],
        ["Soils differed.", "pH fell.", "mRNA rose.", "δ13C did not."],
    ],
)
def test_english_sentences_are_split(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["水稻得了稻瘟病。", "怎么办？", "他说：“快打药！”", "三天后好转"],
        ["研究了水稻产量.", "增产率为3.5%.", "结果可靠．"],
    ],
)
def test_chinese_needs_no_space_between_sentences(sentences):
    assert split_sentences("".join(sentences)) == sentences


def test_a_blank_line_ends_a_sentence_and_a_wrapped_line_does_not():
    assert split_sentences("Aims\r\n\r\nRice is\nGrown") == ["Aims", "Rice is\nGrown"]


@settings(derandomize=True, deadline=None)
@given(st.text(alphabet="aE.!? \n。稻1)”"))
def test_nothing_but_space_is_lost(text):
    sentences = split_sentences(text)
    assert all(sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())


@pytest.mark.parametrize("piece", [".", "A. ", "a.", "\n", " ", "稻."])
def test_long_degenerate_text_is_quick(piece):
    start = time.process_time()
    split_sentences(piece * (100_000 // len(piece)))
    assert time.process_time() - start < 3
