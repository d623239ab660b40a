from dataclasses import replace
from pathlib import Path

import pytest

from agritext import TitleWriter
from agritext.papers.cleaning import prose_sentences
from agritext.papers.titles.training.finetune import FineTuner
from agritext.papers.titles.training.pairs import Pair
from agritext.papers.titles.training.settings import Pretrained
from agritext.papers.titles.training.trainer import train_titles
from agritext.papers.titles.wording import Wording
from tests.papers.training import toy


@pytest.mark.parametrize(
    ("make", "subject", "worse"),
    [
        (toy.english, ("gypsum", "teff"), "Farmers may gain as we tested teff and it was large"),
        (
            toy.english,
            ("gypsum", "teff"),
            "Effect of lime on the yield of oat line Zx1 in dry soil",
        ),
        (toy.chinese, ("氮肥", "花生"), "试验研究了氮肥结果表明提高"),
    ],
)
def test_a_title_worded_as_usual_is_expected_to_score_best(make, subject, worse):
    papers, new = toy.corpus(200, make), make(*subject, "Zx1")
    abstracts = [prose_sentences(paper.abstract) for paper in papers]
    learnt = Wording.learn(abstracts, [paper.title for paper in papers], seed=0)
    stored = Wording.from_bytes(learnt.to_bytes())
    real, other, empty = stored.expected_rouge(
        prose_sentences(new.abstract), [new.title, worse, ""]
    )
    assert 2 > real > other > empty == 0
    assert stored.expected_rouge(["?"], ["Unheard of"])[0] < other


def test_a_model_of_enough_papers_ranks_its_titles_by_their_wording(
    tiny_bart, tmp_path, monkeypatch
):
    train_titles(toy.corpus(230), tmp_path / "m", toy.small_finetune(tiny_bart), max_steps=60)
    abstract = toy.english("lime", "oat", "Kq7").abstract

    def ranked(sign):
        def by_length(self, sentences, titles):
            return [sign * 100 * len(title) for title in titles]

        monkeypatch.setattr(Wording, "expected_rouge", by_length)
        writer = TitleWriter.load(tmp_path / "m").unchecked()
        return [len(title) for title in writer.suggest([abstract], 4)[0].candidates]

    assert ranked(1) == sorted(ranked(1), reverse=True) != ranked(-1) == sorted(ranked(-1))


def test_words_that_the_source_lacks_count_for_less_in_the_loss(tiny_bart):
    settings = Pretrained(str(tiny_bart))
    pair = Pair(("We tested lime on barley in dry soils.",), "Lime and sorghum in dry soil")
    tuner = FineTuner(settings, "cpu")
    example = tuner.example(pair)
    light = [
        token for token, weight in zip(example.title, example.weights, strict=True) if weight < 1
    ]
    assert tuner._tokenizer.decode(light).strip() == "sorghum"

    plain = FineTuner(replace(settings, unread_weight=1), "cpu")
    assert plain.loss([plain.example(pair)], None) != tuner.loss([example], None)


def test_a_released_wording_still_means_the_same():
    stored = Path(__file__).parents[2] / "models" / "v1-titles-wording" / "wording.safetensors"
    paper = toy.english("lime", "barley", "Zx7")
    expected = Wording.from_bytes(stored.read_bytes()).expected_rouge(
        prose_sentences(paper.abstract), [paper.title, "Farmers may gain from oat"]
    )
    assert expected == pytest.approx([1.733, 0.0018], abs=1e-3)
