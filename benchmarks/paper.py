"""The `paper` preset: training speed beside PyTorch, start-up time, and accuracy.

python -m benchmarks.paper [--sets NAME...] [--epochs N]
"""

import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial

import numpy as np
import torch

from agritext import QuestionClassifier
from agritext.cli.output import print_table
from agritext.questions.fitting import prepare
from agritext.questions.lessons import Lesson, plan_course
from agritext.questions.settings import PAPER
from agritext.questions.splits import assign_folds
from agritext.runtime.machine import thread_count
from agritext.runtime.workers import run_side_by_side
from agritext.text.lexicons import read_synonyms
from agritext.text.units import question_keys
from benchmarks import harness

PEER_STEPS = 30


class TextCnn(torch.nn.Module):
    """The same shape, as it is usually written."""

    def __init__(self, words, classes):
        super().__init__()
        dimensions = PAPER.dimensions * len(PAPER.corpora)
        self.embedding = torch.nn.Embedding(words, dimensions)
        self.convolutions = torch.nn.ModuleList(
            torch.nn.Conv1d(dimensions, PAPER.filters, width) for width in PAPER.widths
        )
        self.dropout = torch.nn.Dropout(1 - PAPER.keep_rate)
        self.output = torch.nn.Linear(PAPER.filters * len(PAPER.widths), classes)

    def forward(self, words):
        vectors = self.embedding(words).transpose(1, 2)
        pooled = [layer(vectors).relu().amax(dim=2) for layer in self.convolutions]
        return self.output(self.dropout(torch.cat(pooled, dim=1)))


def pytorch_speed(lesson, rows, classes):
    """Questions a second, with each batch padded only to its own longest question."""
    (texts, spellings), labels = lesson.code(rows)
    words = np.split(spellings.words[texts.items].astype(np.int64) + 1, texts.offsets[1:-1])
    model = TextCnn(len(lesson.vocabulary.words) + 1, classes)
    optimizer = torch.optim.Adam(model.parameters(), PAPER.learning_rate)
    random = np.random.default_rng(0)

    def train(steps):
        for batch in random.choice(len(words), (steps, PAPER.batch_size)):
            padded = torch.nn.utils.rnn.pad_sequence([torch.tensor(words[n]) for n in batch], True)
            padded = torch.nn.functional.pad(padded, (0, max(0, 5 - padded.shape[1])))
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(model(padded), torch.tensor(labels[batch])).backward()
            optimizer.step()

    train(3)
    return PEER_STEPS * PAPER.batch_size / harness.seconds(lambda: train(PEER_STEPS))


def measure(data, name, epochs):
    """As `questions train --preset paper` does, but with the vectors learnt once for both runs."""
    prepared, test = (
        prepare(harness.read_split(data, name, "train")),
        harness.read_split(data, name, "test"),
    )
    classes, threads = np.array(prepared.classes), thread_count(None)
    course = plan_course(
        PAPER, read_synonyms(harness.thesaurus_path(data, name)), None, len(classes), 0
    )
    folds = assign_folds(question_keys(prepared.rows.questions), prepared.rows.labels, 10, 0)
    training, validation = (prepared.rows.take(np.flatnonzero(f)) for f in (folds != 0, folds == 0))
    vectors = course.learn_all_vectors(training, threads)

    def accuracy(settings):
        lesson = Lesson(course.changed(**settings), training, vectors)
        network, history = lesson.train_network(0, validation)
        predicted = network.score(lesson.vocabulary.code(course.cutter.cut(test.questions)))
        return 100 * np.mean(classes[predicted.argmax(axis=1)] == test.labels), len(history)

    runs = [{"early_stopping": True}, {"epochs": epochs}]
    (early, stopped), (last, _) = run_side_by_side(accuracy, runs, threads)
    lesson = Lesson(course.changed(epochs=2), training, vectors)
    ours = 2 * len(training.labels) / harness.seconds(lambda: lesson.train_network(0, None))
    peer = pytorch_speed(lesson, training, len(classes))
    return [name, early, stopped, last, round(ours), round(peer), f"{ours / peer:.1f}x"]


def start_up(data, name):
    """Whole processes. A model's size decides its loading time; its training does not."""
    train = harness.read_split(data, name, "train")

    def seconds(*arguments):
        command = [sys.executable, *arguments]
        return harness.seconds(partial(subprocess.run, command, check=True, capture_output=True), 5)

    torch_seconds = seconds("-c", "import torch")
    for label, preset in {"paper": replace(PAPER, vector_passes=1), "fast": "fast"}.items():
        with tempfile.TemporaryDirectory() as folder:
            thesaurus = harness.thesaurus_path(data, name) if label == "paper" else None
            QuestionClassifier(preset, epochs=1, synonyms=thesaurus).fit_examples(train).save(
                folder
            )
            ours = seconds("-m", "agritext", "questions", "predict", folder, train.questions[0])
        yield [name, label, ours, torch_seconds, ours / torch_seconds]


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--sets", nargs="+", default=["zh-farming", "kcc-crops"])
    parser.add_argument("--epochs", type=int, default=100)
    arguments = parser.parse_args()
    print_table(
        [
            "set",
            "early stop %",
            "its epochs",
            f"epoch {arguments.epochs} %",
            "questions/s",
            "PyTorch",
            "ratio",
        ],
        [measure(arguments.data, name, arguments.epochs) for name in arguments.sets],
    )
    print(flush=True)
    print_table(
        ["set", "preset", "predict one, s", "import torch, s", "share"],
        [row for name in arguments.sets for row in start_up(arguments.data, name)],
    )


if __name__ == "__main__":
    main()
