import errno
import json
import shutil
import subprocess
import sys
import threading
import time
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from agritext import InputError, QuestionClassifier, TitleWriter
from agritext.files.model_folder import read_model
from agritext.papers.cleaning import prose_sentences
from agritext.papers.record import Paper
from agritext.papers.titles.stored import open_decoder
from agritext.papers.titles.training import loop
from agritext.papers.titles.training.batches import Batches
from agritext.papers.titles.training.pairs import Pair, make_pairs, split_pairs
from agritext.papers.titles.training.recurrent import Slots
from agritext.papers.titles.training.settings import PRESETS
from agritext.papers.titles.training.trainer import train_titles
from agritext.papers.titles.wording import Wording
from tests.papers.training import toy

UNSEEN = toy.english("lime", "barley", "ZxWRKY7")


def facts(folder):
    return json.loads((folder / "model.json").read_text("utf-8"))["training"]


def board(folder):
    return EventAccumulator(str(folder / "tensorboard")).Reload()


def write_corpus(write_csv, papers):
    return write_csv(
        "papers.csv", [("title", "abstract"), *((p.title, p.abstract) for p in papers)]
    )


@pytest.mark.parametrize("preset", toy.ENGLISH_PRESETS)
def test_each_preset_learns_and_keeps_its_best_step(trained, preset):
    training = facts(trained(preset))
    losses = dict(training["validation_losses"])
    assert training["validation"]["loss"] == min(losses.values()) < 0.7 * losses[0]
    assert losses[training["best_step"]] == min(losses.values())
    assert len(board(trained(preset)).Scalars("loss/training")) == 80
    assert not Path(f"{trained(preset)}.partial").exists()


def test_tensorboard_has_the_lstms_graph(trained):
    assert any("LSTMCell" in node.name for node in board(trained("paper")).Graph().node)


@pytest.mark.parametrize("preset", toy.ENGLISH_PRESETS)
def test_a_copied_folder_works_without_its_curves_but_not_when_cut_off(trained, preset, tmp_path):
    copy = shutil.copytree(trained(preset), tmp_path / "copy")
    shutil.rmtree(copy / "tensorboard")
    titles = [TitleWriter.load(m).write([UNSEEN.abstract]) for m in (copy, trained(preset))]
    assert titles[0] == titles[1] != [None]
    weights = max(copy.iterdir(), key=lambda path: path.stat().st_size)
    weights.write_bytes(weights.read_bytes()[:-10])
    with pytest.raises(InputError, match="cut off"):
        TitleWriter.load(copy)


def test_an_lstm_folder_without_its_manifest_is_named_as_cut_off(trained, tmp_path):
    copy = shutil.copytree(trained("lstm"), tmp_path / "copy")
    (copy / "model.json").unlink()
    with pytest.raises(InputError, match="cut off"):
        TitleWriter.load(copy)


def test_each_job_refuses_the_others_folder(trained, router):
    with pytest.raises(InputError, match="for titles, found one for questions"):
        TitleWriter.load(router)
    with pytest.raises(InputError, match="found one for titles"):
        QuestionClassifier.load(trained("lstm"))


@pytest.mark.parametrize("preset", toy.ENGLISH_PRESETS)
def test_an_english_model_gives_a_chinese_abstract_its_phrases(trained, preset):
    [suggestion] = TitleWriter.load(trained(preset)).suggest(
        [toy.chinese("氮肥", "水稻", "").abstract]
    )
    assert (suggestion.method, suggestion.note) == ("phrases", None)


def test_a_fine_tuned_model_writes_without_torch(trained, python):
    program = (
        "import sys; sys.modules.update(torch=None, transformers=None);"
        "from agritext import TitleWriter as T;"
        "print(ascii(T.load(sys.argv[1]).unchecked().write([sys.argv[2]])[0]))"
    )
    [title] = TitleWriter.load(trained("finetune")).unchecked().write([UNSEEN.abstract])
    assert title and title not in UNSEEN.abstract
    assert python("-c", program, trained("finetune"), UNSEEN.abstract).strip() == ascii(title)


def test_fine_tuning_that_does_harm_gives_back_the_base(tiny_bart, tmp_path, caplog):
    for name, rate in (("harmed", 300), ("untouched", 0)):
        train_titles(
            toy.corpus(30), tmp_path / name, toy.small_finetune(tiny_bart, rate), max_steps=5
        )
    assert facts(tmp_path / "harmed")["best_step"] == 0
    assert len({path.read_bytes() for path in tmp_path.glob("*/model.bin")}) == 1
    assert "did not help" in caplog.text


def test_each_matrix_moves_in_proportion_to_its_size(tiny_bart, tmp_path, monkeypatch):
    def learn(self, *arguments, real=loop.Loop._learn):
        before = {name: weights.detach().clone() for name, weights in self._weights.items()}
        loss = real(self, *arguments)
        for name, old in before.items():
            if name.endswith(("fc1.weight", "final_layer_norm.weight")):
                step = (self._weights[name] - old).abs().max() / old.square().mean().sqrt()
                shares.append(step.item())
        return loss

    shares = []
    monkeypatch.setattr(loop.Loop, "_learn", learn)
    train_titles(toy.corpus(20), tmp_path / "m", toy.small_finetune(tiny_bart), max_steps=1)
    assert len(shares) == 2
    assert shares[0] == pytest.approx(shares[1], rel=0.05)


def test_a_lower_loss_with_a_lower_rouge_gives_back_the_base_too(tiny_bart, tmp_path, monkeypatch):
    models = []

    def falling_rouge(model, *_):
        models.append(model.files["model.bin"])
        return {"rougeL": 30 if model.files["model.bin"] == models[0] else 20}

    monkeypatch.setattr("agritext.papers.titles.training.fitting._greedy_rouge", falling_rouge)
    kept = train_titles(toy.corpus(30), tmp_path / "m", toy.small_finetune(tiny_bart), max_steps=5)
    assert (kept["best_step"], kept["validation"]["rougeL"]) == (0, 30)
    assert (tmp_path / "m" / "model.bin").read_bytes() == models[0] != models[1]


@pytest.mark.parametrize("preset", toy.ENGLISH_PRESETS)
def test_a_resumed_run_ends_as_an_unbroken_one(preset, tiny_bart, tmp_path, monkeypatch):
    settings = toy.small_finetune(tiny_bart) if preset == "finetune" else toy.small(preset)

    def train(name, **options):
        train_titles(toy.corpus(40), tmp_path / name, settings, max_steps=10, threads=1, **options)
        return json.loads((tmp_path / name / "model.json").read_text("utf-8"))["files"]

    def learn(self, *arguments, real=loop.Loop._learn):
        steps.append(self.state.step)
        if len(steps) == 6:
            raise KeyboardInterrupt
        return real(self, *arguments)

    unbroken, steps = train("unbroken"), []
    monkeypatch.setattr(loop.Loop, "_learn", learn)
    with pytest.raises(KeyboardInterrupt):
        train("broken")
    with pytest.raises(InputError, match="Add resume=True"):
        train("broken")
    with pytest.raises(InputError, match="other papers"):
        train("broken", resume=True, seed=1)
    # TensorBoard reads its files by name: the second, then a count in which 10 comes before 9.
    time.sleep(1 - time.time() % 1)
    assert train("broken", resume=True) == unbroken
    assert steps[6] >= 4
    assert [event.step for event in board(tmp_path / "broken").Scalars("loss/training")] == [
        *range(1, 11)
    ]


@pytest.fixture
def killed(tiny_bart, tmp_path, monkeypatch):
    """A fine-tuning that was stopped after a checkpoint, and the function that resumes it."""

    def train(resume=True):
        settings = toy.small_finetune(tiny_bart)
        train_titles(toy.corpus(230), tmp_path / "m", settings, max_steps=2, resume=resume)

    def save_and_stop(self, real=loop.Loop._save):
        real(self)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop.Loop, "_save", save_and_stop)
        train(resume=False)
    return train


def test_a_resumed_run_keeps_the_wording_that_it_learnt(killed, tmp_path, monkeypatch):
    monkeypatch.setattr(Wording, "learn", pytest.fail)
    killed()
    stored = read_model(tmp_path / "m", "titles")[1]["wording.safetensors"]
    assert Wording.from_bytes(stored).sizes[0] == facts(tmp_path / "m")["pairs"]["training"]


def test_a_changed_byte_anywhere_in_a_checkpoint_is_seen(killed, tmp_path):
    [path] = tmp_path.rglob(loop.CHECKPOINT)
    whole = path.read_bytes()
    for position in (whole.index(b'\\"step\\": 1') + 10, len(whole) // 2, len(whole) - 1):
        changed = bytearray(whole)
        changed[position] ^= 1
        path.write_bytes(changed)
        with pytest.raises(InputError, match="damaged"):
            killed()


def test_a_full_disk_in_tensorboards_thread_is_told_once(tmp_path, monkeypatch):
    def fill_up(self, record):
        raise OSError(errno.ENOSPC, "No space left on device")

    tracebacks = []
    monkeypatch.setattr("threading.excepthook", tracebacks.append)
    monkeypatch.setattr("tensorboard.summary.writer.record_writer.RecordWriter.write", fill_up)
    with pytest.raises(OSError, match="could not be written: No space"):
        train_titles(toy.corpus(20), tmp_path / "m", toy.small("lstm"), max_steps=3)
    assert (tracebacks, threading.excepthook) == ([], tracebacks.append)


def test_it_stops_at_the_time_limit_with_a_usable_model(tmp_path, monkeypatch):
    ticks = count()
    monkeypatch.setattr(loop, "monotonic", lambda: 3.0 * next(ticks))
    kept = train_titles(toy.corpus(40), tmp_path / "m", toy.small("lstm"), max_minutes=1)
    assert 10 <= kept["steps"] <= 20
    assert TitleWriter.load(tmp_path / "m").write([UNSEEN.abstract])[0]


@pytest.mark.parametrize("preset", toy.ENGLISH_PRESETS)
def test_it_learns_in_bfloat16(preset, tiny_bart, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "has_bfloat16", lambda device: True)
    settings = toy.small_finetune(tiny_bart) if preset == "finetune" else toy.small(preset)
    assert train_titles(toy.corpus(20), tmp_path / "m", settings, max_steps=3)["best_step"]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
@pytest.mark.parametrize("preset", toy.ENGLISH_PRESETS)
def test_it_learns_and_writes_on_cuda(preset, tiny_bart, tmp_path):
    settings = toy.small_finetune(tiny_bart) if preset == "finetune" else toy.small(preset)
    kept = train_titles(toy.corpus(200), tmp_path / "m", settings, max_steps=40, device="cuda")
    assert kept["best_step"]
    assert TitleWriter.load(tmp_path / "m", device="cuda").write([UNSEEN.abstract])[0]


def test_two_processes_train_one_model_under_torchrun(write_csv, tmp_path):
    preset = "paper"
    command = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2"]
    command += [
        "--rdzv-backend",
        "c10d",
        "--rdzv-endpoint",
        "127.0.0.1:0",
        "--local-addr",
        "127.0.0.1",
    ]
    command += ["-m", "agritext", "papers", "train", write_corpus(write_csv, toy.corpus(40))]
    command += ["-o", tmp_path / "m", "--preset", preset, "--max-steps", "3", "--json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    [together] = map(json.loads, done.stdout.splitlines())
    alone = train_titles(toy.corpus(40), tmp_path / "alone", preset, max_steps=3)
    (_, start), *_, (_, end) = together["validation_losses"]
    assert start == pytest.approx(alone["validation_losses"][0][1], rel=1e-2)
    assert end < start
    assert end != pytest.approx(alone["validation_losses"][-1][1], abs=1e-6)


def test_the_command_names_what_is_wrong(run, write_csv, tiny_bart):
    def refusal(papers, *options):
        data = write_corpus(write_csv, papers)
        return run("papers", "train", data, "-o", "m", *options, status=1).err

    short = [replace(paper, title="Short title") for paper in toy.corpus(9)]
    assert "published filter" in refusal(short, "--preset", "paper")
    assert "at least 4" in refusal(short, "--preset", "lstm")
    assert "--preset chinese" in refusal(toy.corpus(9, toy.chinese), "--base", tiny_bart)
    assert "not in Chinese" in refusal(toy.corpus(9), "--preset", "chinese")
    as_bert = "--preset", "chinese", "--base", tiny_bart
    assert "it is a bart" in refusal(toy.corpus(9, toy.chinese), *as_bert)
    assert "--base is for finetune" in refusal(short, "--preset", "lstm", "--base", "x")
    assert "above 0" in refusal(short, "--max-minutes", "0")
    assert "BART or T5" in refusal(toy.corpus(9), "--base", ".")
    assert not list(Path().glob("m*"))
    Path("m").mkdir()
    Path("m/notes.txt").write_text("mine")
    assert "would be deleted" in refusal(toy.corpus(9), "--preset", "lstm")


def test_the_report_compares_models_and_keeps_text_as_text(run, trained, write_csv):
    marked = replace(UNSEEN, title="<script>x</script> & lime")
    data = write_corpus(write_csv, [*toy.corpus(12), marked])
    models = [str(trained("lstm")), "lead", str(trained("paper"))]
    options = [part for model in models for part in ("--model", model)]
    [summary] = run("papers", "evaluate", data, *options, "--report", "r.html", "--json").records
    assert [scores["model"] for scores in summary["models"]] == [
        *models,
        f"{models[2]} (unchecked)",
    ]
    assert summary["models"][1]["new_words"] == 0
    gap = summary["comparisons"][0]["f1"]["rougeL"]
    assert gap["low"] > 0 and gap["p_value"] < 0.05
    page = Path("r.html").read_text("utf-8")
    assert "<svg" in page and "&lt;script&gt;" in page and "<script" not in page


def test_the_published_filter_and_split():
    long_source = Paper("a", toy.corpus(1)[0].title, "Soil " * 49 + "dries. It rains.")
    short_title = Paper("b", "Nine tokens are one too few for it .", "It rains.")
    pairs = make_pairs([*toy.corpus(100), long_source, short_title], PRESETS["paper"])
    assert list(map(len, split_pairs(pairs, PRESETS["paper"], seed=0))) == [80, 15, 5]


@given(st.lists(st.integers(0, 9), max_size=30), st.integers(0, 99))
def test_no_title_is_on_both_sides_of_the_split_whatever_the_order(titles, seed):
    pairs = [Pair((f"Text {n}.",), f"Title {t}") for n, t in enumerate([0, 1, 2, 3, *titles])]
    split = split_pairs(pairs, PRESETS["lstm"], seed)
    assert sorted(split.training + split.validation) == sorted(pairs)
    assert split.validation
    assert not {pair.title for pair in split.training} & {pair.title for pair in split.validation}
    assert split == split_pairs(pairs[::-1], PRESETS["lstm"], seed)


@given(st.integers(1, 70), st.integers(1, 5), st.integers(0, 90))
def test_batches_cover_each_epoch_and_go_on_from_any_place(rows, size, position):
    batches = Batches(range(rows), lambda row: Slots(row, [0] * (row % 7)), size, seed=0)
    stream = batches.starting_at(0)
    whole = [next(stream) for _ in range(max(position + 1, batches.per_epoch))]
    first = [example.source for epoch, batch in whole if epoch == 0 for example in batch]
    assert sorted(first) == list(range(rows))
    assert next(batches.starting_at(position)) == whole[position]


def released(name):
    folder = Path(__file__).parents[2] / "models" / f"v1-titles-{name}"
    return folder, json.loads(folder.with_suffix(".json").read_text("utf-8"))


@pytest.mark.parametrize("name", ["lstm", "paper"])
def test_released_lstms_still_write_the_same(name):
    folder, expected = released(name)
    [title] = TitleWriter.load(folder).unchecked().write([expected["abstract"]])
    assert title.startswith(expected["opening"])


@pytest.mark.parametrize(
    ("name", "titles"),
    [
        ("finetune", [("zinc", "Kq in"), ("pruning", "Kq in"), ("compost", "Kq in")]),
        ("wording", [("compost", "Kqine"), ("compost", "Kq18"), ("compost", "Kq6")]),
    ],
)
def test_released_fine_tuned_models_still_write_the_same(name, titles):
    """The titles are those of 0.3.0, in float32: in int8 the processor decides the close calls."""
    folder, expected = released(name)
    description, files = read_model(folder, "titles")
    description["seq2seq"]["compute_type"] = "float32"
    decoder = open_decoder(description, files, 1, "cpu")
    [found] = decoder.decode([prose_sentences(expected["abstract"])], 4, False)
    assert found[:3] == [toy.english(used, "barley", line).title for used, line in titles]

    [title] = TitleWriter.load(folder).unchecked().write([expected["abstract"]])
    assert "on the yield of barley line Kq" in title
