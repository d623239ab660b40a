import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

from agritext import TitleWriter, train_titles
from agritext.papers.titles.training import loop
from agritext.papers.titles.training.bases import lower_layers
from agritext.papers.titles.training.settings import PRESETS
from agritext.text.sentence_encoder import SentenceEncoder
from tests.papers.training import toy

UNSEEN = [toy.chinese("氮肥", "水稻", name) for name in ("IR64", "CO₂")]


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return toy.write_bert(tmp_path_factory.mktemp("tiny-bert"))


@pytest.fixture(scope="module")
def folder(bert, tmp_path_factory):
    """Trained by the default preset, on mostly Chinese papers, from a base that is then gone."""
    root = tmp_path_factory.mktemp("chinese")
    base = shutil.copytree(bert, root / "base")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(PRESETS, "chinese", toy.small("chinese", base=str(base)))
        train_titles(toy.corpus(200, toy.chinese) + toy.corpus(30), root / "m", max_steps=80)
    shutil.rmtree(base)
    return root / "m"


def test_chinese_papers_get_the_chinese_preset_and_the_others_are_left_out(folder):
    description = json.loads((folder / "model.json").read_text("utf-8"))
    assert description["preset"] == "chinese"
    assert sum(description["training"]["pairs"].values()) == 200


def test_it_copies_unseen_names(folder):
    found = TitleWriter.load(folder).suggest([paper.abstract for paper in UNSEEN])
    assert [(each.generated, each.note) for each in found] == [(p.title, None) for p in UNSEEN]


def test_an_english_abstract_gets_its_key_sentence(folder):
    [suggestion] = TitleWriter.load(folder).suggest([toy.corpus(1)[0].abstract])
    assert suggestion.method == "key sentence"
    assert "language" in suggestion.note


def test_the_base_is_heeded(folder, monkeypatch):
    def weights():
        return TitleWriter.load(folder).attention(UNSEEN[0].abstract, UNSEEN[0].title).weights

    usual = weights()
    monkeypatch.setattr(
        SentenceEncoder, "encode_words", lambda _, words: np.zeros((len(words), 16))
    )
    assert weights() != usual


def test_a_word_is_the_mean_of_its_characters_in_the_lower_layers(bert):
    files, width = lower_layers(str(bert))
    vectors = SentenceEncoder(files, 6, threads=1).encode_words(["水稻", "的", "产", "量"])
    ids = transformers.AutoTokenizer.from_pretrained(bert)("水稻的产", return_tensors="pt")
    with torch.no_grad():
        layers = transformers.AutoModel.from_pretrained(bert)(**ids, output_hidden_states=True)
    [states] = layers.hidden_states[2].numpy()
    past_the_limit = np.zeros(width)
    expected = [states[1:3].mean(axis=0), states[3], states[4], past_the_limit]
    np.testing.assert_allclose(vectors, expected, atol=0.05)


def test_a_resumed_run_ends_as_an_unbroken_one(bert, tmp_path, monkeypatch):
    def train(name, **options):
        settings = toy.small("chinese", base=str(bert))
        train_titles(toy.corpus(30, toy.chinese), tmp_path / name, settings, max_steps=5, **options)
        return json.loads((tmp_path / name / "model.json").read_text("utf-8"))["files"]

    def save_and_stop(self, real=loop.Loop._save):
        real(self)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop.Loop, "_save", save_and_stop)
        train("broken")
    assert train("broken", resume=True) == train("unbroken")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_it_learns_and_writes_on_cuda(bert, tmp_path):
    settings = toy.small("chinese", base=str(bert))
    train_titles(
        toy.corpus(200, toy.chinese), tmp_path / "m", settings, max_steps=80, device="cuda"
    )
    writer = TitleWriter.load(tmp_path / "m", device="cuda")
    assert writer.write([UNSEEN[0].abstract]) == [UNSEEN[0].title]


def test_a_stored_model_still_writes_the_same():
    stored = Path(__file__).parents[2] / "models" / "v2-titles-chinese"
    expected = json.loads(stored.with_suffix(".json").read_text("utf-8"))
    assert TitleWriter.load(stored).write([expected["abstract"]]) == [expected["opening"]]
