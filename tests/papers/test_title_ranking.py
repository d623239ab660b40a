import pytest
from hypothesis import given
from hypothesis import strategies as st

from agritext.papers.titles.consensus import agreement
from agritext.papers.titles.coverage import coverage
from agritext.papers.titles.method import Hypothesis, ranked

SENTENCES = [
    "Rain is scarce on the plains.",
    "This study tested straw mulch on sorghum in Niger.",
    "Straw mulch raised sorghum yield.",
    "The plots were weeded by hand, and yield was weighed.",
]


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("Straw mulch on sorghum", "Straw mulch on plots"),
        ("Sorghum yield in Niger", "Sorghum yield in plots"),
        ("Straw mulch on sorghum plots", "Straw mulch on sorghum ridges"),
        ("A study of sorghum plots", "Fertilization of sorghum plots in Niger"),
        ("Straw-mulched sorghum", "Straw-weeded sorghum in Niger"),
        ("Straw mulch on sorghum", "Straw mulch results in sorghum yield"),
        ("Straw mulch and sorghum yield", "Straw mulch increases sorghum yield"),
    ],
)
def test_a_title_that_holds_the_subject_and_adds_nothing_comes_first(better, worse):
    titles = [Hypothesis(worse, -1), Hypothesis(better, -1)]
    assert ranked(titles, coverage(SENTENCES, [worse, better]), 0.25) == [better, worse]


def test_the_title_that_the_others_agree_with_beats_a_slightly_likelier_one():
    texts = ["试验田的管理", "氮肥对水稻产量的影响", "氮肥对水稻的影响", "氮肥与水稻产量"]
    titles = [Hypothesis(text, -1 - place / 20) for place, text in enumerate(texts)]
    assert ranked(titles, agreement(titles), 0.15)[0] == texts[1]


@given(st.lists(st.builds(Hypothesis, st.text(max_size=30), st.floats(-500, 0)), max_size=6))
def test_ranking_loses_no_title_and_repeats_none(titles):
    texts = [title.text for title in titles]
    assert all(0 <= share <= 1.001 for share in agreement(titles))
    assert sorted(ranked(titles, coverage(SENTENCES, texts), 0.25)) == sorted(set(texts))
