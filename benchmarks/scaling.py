"""Every feature through the command, Python and HTTP, at three sizes and in both languages.

python -m benchmarks.scaling [--quick] [--features NAME...] [--languages en zh]
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import httpx

from agritext import QuestionClassifier, TitleWriter, digest, read_papers, train_titles
from agritext.cli.output import print_table
from agritext.files.writing import write_table
from agritext.papers.converting import write_papers
from agritext.papers.titles.scoring.evaluation import evaluate_titles
from agritext.questions.data.examples import read_examples
from agritext.questions.evaluation.checkup import check_examples
from benchmarks import harness

QUESTION_SETS = {"en": "kcc-topics", "zh": "zh-farming"}
QUESTIONS, PAPERS = (1, 1000, 10_000), (1, 300, 3000)
FEWEST_TO_LEARN_FROM = 50


class Feature(NamedTuple):
    kind: str
    sizes: tuple[int, ...]
    command: str  # FILE, ROUTER and OUT stand for paths
    python: Callable  # of the file
    http: Callable | None = None  # of the client and the file


def questions_file(data, language, size, folder):
    """Real rows, and past their number, rows that join two questions of one class."""
    examples = harness.read_split(data, QUESTION_SETS[language], "train")
    rows = list(zip(examples.questions, examples.answers, examples.labels, strict=True))
    chance = random.Random(size)
    chance.shuffle(rows)
    while len(rows) < size:
        (first, answer, label), (second, _, other) = chance.sample(rows[: len(examples)], 2)
        rows += [(f"{first} {second}", answer, label)] * (label == other)
    write_table(folder / f"questions-{size}.csv", ["question", "answer", "label"], rows[:size])
    return folder / f"questions-{size}.csv"


def papers_file(data, language, size, folder):
    path = data / ("papers" if language == "en" else "papers-zh") / "train.jsonl.gz"
    papers = random.Random(size).sample(read_papers(path), size)
    rows = [(paper.title, paper.abstract) for paper in papers]
    write_table(folder / f"papers-{size}.csv", ["title", "abstract"], rows)
    return folder / f"papers-{size}.csv"


def questions_in(file):
    return read_examples([file]).questions


def abstracts_in(file):
    return [paper.abstract for paper in read_papers(file)]


def post(url, field, texts_in, client, file):
    client.post(url, json={field: texts_in(file)}).raise_for_status()


def job(url, client, file):
    found = client.post(url, files={"files": (file.name, file.read_bytes())}).json()
    while found["status"] in ("queued", "running"):
        time.sleep(0.05)
        found = client.get(found["url"]).json()
    assert found["status"] == "done", found


def features(model, out):
    ranker = TitleWriter.load("textrank")
    learnt = FEWEST_TO_LEARN_FROM, *QUESTIONS[1:]
    return {
        "check": Feature(
            "questions",
            learnt,
            "questions check FILE",
            lambda file: check_examples(read_examples([file]), None, None, seed=0),
            partial(job, "/v1/questions/checks"),
        ),
        "train": Feature(
            "questions",
            learnt,
            "questions train FILE -o OUT",
            lambda file: QuestionClassifier().fit_examples(read_examples([file])).save(out),
            partial(job, "/v1/questions/models"),
        ),
        "predict": Feature(
            "questions",
            QUESTIONS,
            "questions predict ROUTER -i FILE -o OUT.csv",
            lambda file: model.classify(questions_in(file)),
            partial(post, "/v1/questions/classify", "questions", questions_in),
        ),
        "ask": Feature(
            "questions",
            QUESTIONS,
            "questions ask ROUTER -i FILE -o OUT.csv",
            lambda file: model.ask(questions_in(file)),
            partial(post, "/v1/questions/ask", "questions", questions_in),
        ),
        "evaluate": Feature(
            "questions",
            QUESTIONS,
            "questions evaluate ROUTER FILE",
            lambda file: model.evaluate_examples(read_examples([file])),
        ),
        "convert": Feature(
            "papers",
            PAPERS,
            "papers convert FILE -o OUT.ris",
            lambda file: write_papers(read_papers(file), out.with_suffix(".ris")),
        ),
        "titles": Feature(
            "papers",
            PAPERS,
            "papers titles FILE --model textrank -o OUT.csv",
            lambda file: ranker.write(abstracts_in(file)),
            partial(post, "/v1/papers/titles", "abstracts", abstracts_in),
        ),
        "rouge": Feature(
            "papers",
            PAPERS,
            "papers evaluate FILE --model textrank",
            lambda file: evaluate_titles(read_papers(file), {"textrank": ranker}, 0, True),
        ),
        "lstm": Feature(
            "papers",
            (FEWEST_TO_LEARN_FROM, *PAPERS[1:]),
            "papers train FILE --preset lstm --max-steps 2 -o OUT-titles",
            lambda file: train_titles(read_papers(file), f"{out}-titles", "lstm", max_steps=2),
        ),
        "digest": Feature(
            "papers",
            PAPERS,
            "papers digest FILE -o OUT.html",
            lambda file: digest(read_papers(file)).save(out.with_suffix(".html")),
            partial(job, "/v1/papers/digests"),
        ),
    }


def measure(feature, files, folder, client):
    """Python and the service have met the feature before; a command starts afresh each time."""
    calls = [feature.python, *([partial(feature.http, client)] if feature.http else [])]
    for call in calls:
        call(files[0])
    commands, times = [], [[], []]
    for file in files:
        words = [
            word.replace("FILE", str(file))
            .replace("ROUTER", str(folder / "router"))
            .replace("OUT", str(folder / "out"))
            for word in feature.command.split()
        ]
        commands.append(harness.seconds_and_megabytes([sys.executable, "-m", "agritext", *words]))
        for call, taken in zip(calls, times, strict=False):
            taken.append(harness.seconds(partial(call, file)))
    seconds, megabytes = zip(*commands, strict=True)
    return [
        *(" / ".join(f"{value:.2f}" for value in values) for values in (seconds, *times)),
        " / ".join(map(str, megabytes)),
    ]


def rows_for(arguments, language, folder):
    makers = {"questions": questions_file, "papers": papers_file}
    train = harness.read_split(arguments.data, QUESTION_SETS[language], "test")
    # One epoch: the speed of a model does not depend on how long it trained.
    model = QuestionClassifier(epochs=1).fit_examples(train)
    model.save(folder / "router")
    with harness.serving(folder / "router", "textrank") as (_, url):
        client = httpx.Client(base_url=url, timeout=None, trust_env=False)
        for name, feature in features(model, folder / "out").items():
            if name in (arguments.features or [name]):
                sizes = feature.sizes[1:2] if arguments.quick else feature.sizes
                files = [makers[feature.kind](arguments.data, language, n, folder) for n in sizes]
                records = " / ".join(f"{size:,}" for size in sizes)
                yield [name, records, *measure(feature, files, folder, client)]


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--quick", action="store_true", help="the usual size only")
    parser.add_argument("--features", nargs="+", choices=list(features(None, None)))
    parser.add_argument("--languages", nargs="+", default=["en", "zh"], choices=["en", "zh"])
    arguments = parser.parse_args()
    for language in arguments.languages:
        with tempfile.TemporaryDirectory() as folder:
            rows = list(rows_for(arguments, language, Path(folder)))
        print_table(
            [language, "records", "command, s", "Python, s", "HTTP, s", "command, MB"], rows
        )
        print(flush=True)


if __name__ == "__main__":
    main()
