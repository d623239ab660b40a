import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from agritext import TitleWriter
from agritext.papers.cleaning import prose_sentences
from agritext.papers.record import Paper
from agritext.papers.titles.lstm.network import padded, source_tensors
from agritext.papers.titles.lstm.search import beam_search
from agritext.papers.titles.lstm.vocabulary import END_ID, UNKNOWN_ID
from agritext.papers.titles.preparation import published_pair, tokenize
from agritext.papers.titles.spelling import join_tokens, sentence_case
from agritext.papers.titles.training.recurrent import sampled_softmax_loss
from agritext.papers.titles.training.trainer import train_titles
from tests.papers.training import toy

ABSTRACTS = [paper.abstract + " It rained." * n for n, paper in enumerate(toy.corpus(9))]


@pytest.fixture(scope="module")
def lstm(trained):
    return TitleWriter.load(trained("lstm"))


@pytest.mark.parametrize("name", ["ZxWRKY7", "δ13C", "CO₂x"])
def test_an_unseen_name_is_copied_as_written(lstm, name):
    paper = toy.english("lime", "barley", name)
    assert lstm.write([paper.abstract]) == [paper.title]


def test_it_learns_chinese(tmp_path):
    train_titles(
        toy.corpus(200, toy.chinese), tmp_path / "m", toy.small("lstm"), max_steps=80, threads=1
    )
    writer = TitleWriter.load(tmp_path / "m")
    papers = [toy.chinese("氮肥", "水稻", name) for name in ("IR64", "CO₂")]
    assert writer.write([paper.abstract for paper in papers]) == [paper.title for paper in papers]


@pytest.mark.parametrize("preset", ["lstm", "paper"])
def test_titles_do_not_depend_on_the_batch(trained, preset):
    writer = TitleWriter.load(trained(preset)).unchecked()
    together = writer.suggest(ABSTRACTS, candidates=3)
    assert together == [writer.suggest([abstract], candidates=3)[0] for abstract in ABSTRACTS]
    assert not any("<unk>" in title for found in together for title in found.candidates)


@torch.no_grad()
def test_beam_width_one_is_greedy_decoding_token_for_token(lstm):
    decoder = lstm._method.decoder
    network, source = decoder._network, decoder._vocabulary.read(prose_sentences(ABSTRACTS[0]))
    tensors, title = source_tensors([source], "cpu"), []
    while END_ID not in title:
        outputs = network(*tensors, padded([[*title, END_ID]], "cpu"))
        chances = network.probabilities(*outputs, tensors[1])[0, -1]
        assert chances.sum().item() == pytest.approx(1, abs=1e-4)
        chances[UNKNOWN_ID] = 0
        title.append(chances.argmax().item())
    [[(_, found)]] = beam_search(network, [source], 1, False, "cpu")
    assert found == title[:-1]


def test_candidates_differ(lstm):
    [suggestion] = lstm.suggest(ABSTRACTS[:1], candidates=3)
    assert len(set(suggestion.candidates)) == 3


def test_attention_rests_on_the_word_that_is_copied(lstm):
    paper = toy.english("lime", "barley", "Zx7")
    attention = lstm.attention(paper.abstract, paper.title)
    row = attention.weights[attention.title.index("Zx7")]
    assert attention.source[row.index(max(row))] == "zx7"
    assert TitleWriter.load("lead").attention(paper.abstract, paper.title) is None


def test_sampled_softmax_is_near_the_whole_one():
    torch.manual_seed(0)
    output, features, targets = torch.nn.Linear(8, 2000), torch.randn(50, 8), torch.arange(50) * 30
    whole = torch.nn.functional.cross_entropy(output(features), targets)
    sampled = sampled_softmax_loss(output, features, targets, 20_000)
    assert sampled.item() == pytest.approx(whole.item(), abs=0.2)


def test_the_published_pair_is_two_sentences_in_lower_case():
    paper = Paper("a", "One, two, three, four (and five)", "Rice grew 0.5 m. It fell. It rose.")
    source, title = published_pair(paper)
    assert " ".join(source) == "rice grew 0.5 m . it fell . <eos>"
    assert " ".join(title) == "one , two , three , four ( and five ) <eos>"


@pytest.mark.parametrize(
    "title",
    [
        "Drought-tolerant maize (Zea mays L.) and 2,4-D",
        "pH of farmers' soils: a review",
        "水稻IR64的产量",
    ],
)
def test_tokens_join_as_the_abstract_has_them(title):
    abstract = [
        "We grew drought-tolerant maize (Zea mays L.) and 2,4-D at the pH of farmers' soils.",
        "水稻IR64",
    ]
    assert join_tokens([tokenize(title)], abstract) == [title]


@given(st.text(alphabet="Ab İ水稻.,-(1₂δ"))
def test_tokens_lose_only_spaces(text):
    assert "".join(tokenize(text)) == "".join(text.lower().split())


@pytest.mark.parametrize(
    "title", ["Mapping A QTL For Oryza Yield In Nepal", "MAPPING A QTL FOR ORYZA YIELD IN NEPAL"]
)
def test_training_titles_get_the_capitals_of_running_text(title):
    usual = {"a": "a", "for": "for", "in": "in", "mapping": "mapping"}
    cased = sentence_case(title, ["We mapped a QTL for yield of Oryza."], usual)
    assert cased == "Mapping a QTL for Oryza yield in Nepal"
