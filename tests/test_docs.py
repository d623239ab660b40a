"""The docs' examples run, a page at a time and in order; links work; the manual stays short."""

import json
import re
import shlex
import shutil
import subprocess
from contextlib import ExitStack
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import huggingface_hub.constants
import pytest
import typer

from agritext import QuestionClassifier, read_papers
from agritext.cli.main import app
from agritext.files.writing import write_table
from agritext.papers.converting import write_papers
from agritext.papers.titles.training import settings as title_settings
from agritext.questions.data.examples import read_examples
from agritext.questions.settings import FAST, PAPER, PRESETS
from agritext.text.sentence_encoder import ENGLISH, MULTILINGUAL
from tests.pages import PAGES, ROOT, inline_tokens, tokens
from tests.papers.training import toy
from tests.web.conftest import serving

# Any other example is run. An agritext command among these is still parsed.
NOT_RUN = {
    r"pip install": "It changes the environment.",
    r"^make ": "It installs, and runs these tests.",
    r"-m benchmarks": "It needs the evaluation data, and minutes or hours.",
    r"^tensorboard ": "It is another project's server.",
    r"--ray ": "It needs a cluster. tests/runtime/test_jobs.py starts a local one.",
    r"(?m)^\[Service\]": "It needs systemd.",
    r"proxy_pass": "It needs nginx.",
}
DATA_LANGUAGES = {"csv", "json", "text"}
# Code in a sentence is an example if it has an option. Otherwise it only names a command.
INLINE_EXAMPLE = re.compile(r"(agritext|curl|make|pip|python -m|tensorboard|torchrun)\b.* -")
SHORTER = {
    ("questions", "study"): ["--seeds", "1", "--epochs", "1", "--vector-passes", "1"],
    ("papers", "train"): ["--max-steps", "2"],
}
MOST_PAGES, MOST_WORDS = 11, 15_000
SERVICE_URL = "http://127.0.0.1:8000/"
MODELS, EXPORTS = ROOT / "tests/models", ROOT / "tests/papers/formats/exports"


def examples(page):
    """Each one's language and code: a line of shell, or a whole block of anything else."""
    for token in tokens(page):
        if token.type in ("fence", "code_block") and token.info in ("", "sh", "bash"):
            lines = token.content.replace("\\\n", "").splitlines()
            yield from (("sh", line) for line in lines if shlex.split(line, comments=True))
        elif token.type == "fence" and token.info not in DATA_LANGUAGES:
            yield token.info, token.content
        for span in token.children or []:
            if span.type == "code_inline" and INLINE_EXAMPLE.match(span.content):
                yield "sh", span.content


def is_run(code):
    return not any(re.search(pattern, code) for pattern in NOT_RUN)


RUN = {page: [(kind, code) for kind, code in examples(page) if is_run(code)] for page in PAGES}
LEFT = [code for page in PAGES for _, code in examples(page) if not is_run(code)]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Its `cache` has tiny models under the names of those that the examples would download."""
    home = tmp_path_factory.mktemp("home")
    for name in (ENGLISH, MULTILINGUAL):
        converted = home / "cache/models" / f"{name.replace('/', '--')}--int8"
        shutil.copytree(MODELS / "v1-accurate/encoder", converted)
    base = home / "cache/hub/models--google--flan-t5-base"
    for folder in ("refs", "snapshots"):
        (base / folder).mkdir(parents=True)
    (base / "refs/main").write_text("tiny")
    toy.write_bart(base / "snapshots/tiny")
    return home


@pytest.fixture
def stand_ins(home, monkeypatch):
    for name in ("AGRITEXT_CACHE", "HF_HOME"):
        monkeypatch.setenv(name, str(home / "cache"))
    for name in ("HF_HUB_OFFLINE", "OMP_NUM_THREADS"):
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(home / "cache/hub"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(home / "cache/hub"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    default_titles = MODELS / "v1-titles-finetune"
    monkeypatch.setattr("agritext.papers.titles.writer.DEFAULT_MODEL", default_titles)
    for preset in ("auto", "fast"):
        monkeypatch.setitem(PRESETS, preset, replace(FAST, epochs=2))
    monkeypatch.setitem(PRESETS, "paper", replace(PAPER, dimensions=16, vector_passes=1))
    monkeypatch.setitem(title_settings.PRESETS, "lstm", replace(toy.small("lstm"), epochs=1))
    monkeypatch.setattr("agritext.runtime.distributed.thread_count", lambda threads: 1)


@pytest.fixture(scope="module")
def named_files(tmp_path_factory, samples, english):
    """The files that the examples name."""
    folder = tmp_path_factory.mktemp("named")
    for name in ("exports", "cnki"):
        (folder / name).mkdir()
    for name, export in {
        "savedrecs.txt": "web_of_science",
        "scopus.csv": "scopus",
        "exports/scopus.csv": "scopus",
        "exports/zotero.csv": "zotero",
        "cnki/refworks.txt": "refworks",
        "pubmed.nbib": "medline",
        "new.ris": "ris",
    }.items():
        shutil.copy(EXPORTS / f"{export}.txt", folder / name)
    shutil.copy(samples / "synonyms.txt", folder / "cilin.txt")
    (folder / "topics.txt").write_text("pests: insects and mites\nweather\n")

    toys = toy.corpus(12)
    write_papers(toys, folder / "corpus.jsonl")
    for name in ("abstracts.csv", "papers.xlsx", "new.jsonl"):
        write_papers(toys[:3], folder / name)
    (folder / "papers.xml").write_text(
        "".join(
            f"<paper><title>{paper.title}</title><abstract>{paper.abstract}</abstract>"
            f"<classification>S5{number % 2}</classification></paper>\n"
            for number, paper in enumerate(toys)
        )
    )

    # `test.csv` holds questions on one page and papers on another.
    header = ["question", "answer", "label", "StateName", "title", "abstract"]
    rows = [
        [question, answer, label, "Punjab", paper.title, paper.abstract]
        for question, answer, label, paper in zip(
            english.questions, english.answers, english.labels, toy.corpus(50), strict=False
        )
    ]
    for name in ("calls.xlsx", "calls.csv"):
        dated = [[*row[:4], f"2024-06-{1 + day % 28:02}"] for day, row in enumerate(rows[:40])]
        write_table(folder / name, [*header[:4], "date"], dated)
    write_table(folder / "test.csv", header, rows[40:])
    write_table(folder / "new.csv", header[:1], [row[:1] for row in rows[40:]])
    calls = read_examples([folder / "calls.csv"])
    QuestionClassifier(epochs=2).fit_examples(calls).save(folder / "router")
    return folder


@pytest.fixture
def python_names(english, samples):
    """The variables that the Python examples leave to the reader."""
    return {
        "questions": english.questions[:40],
        "labels": english.labels[:40],
        "answers": english.answers[:40],
        "dates": ["2024-03-01"] * 40,
        "crops": ["mustard", "rapeseed"] * 20,
        "texts": english.questions[40:50],
        "test_questions": english.questions[40:50],
        "test_labels": english.labels[40:50],
        "abstracts": [paper.abstract for paper in read_papers(samples / "abstracts.csv")[:2]],
    }


@pytest.fixture(scope="module")
def serve(home):
    """Several pages start the same service, which is started once, on a free port."""
    started = {}

    def start(*options):
        if options not in started:
            (folder := home / f"service-{len(started)}").mkdir()
            shutil.copytree(home / "cache", folder / "cache")
            started[options] = stack.enter_context(serving(folder, *options))
        return started[options]

    with ExitStack() as stack:
        yield start


class Shell:
    """A method for each program that the examples call."""

    def __init__(self, run, python, serve):
        self._run, self._python, self._serve = run, python, serve

    def agritext(self, *arguments):
        if arguments[0] == "serve":
            self._service = self._serve(*arguments[1:])
            assert "<html" in self._service.get("/").text
            return
        before = _modified()
        shorter = SHORTER.get(arguments[:2], [])
        given = [place for place, word in enumerate(arguments) if word in shorter[::2]]
        kept = [word for at, word in enumerate(arguments) if not {at, at - 1} & {*given}]
        printed = self._run(*kept, *shorter)
        _check_outputs(arguments, printed.out, before)

    def torchrun(self, *arguments):
        """With one process and no Transformers, as each takes many seconds to load."""
        before, module = _modified(), arguments.index("-m")
        command = ["-m", "torch.distributed.run", *arguments[:module], "--nproc-per-node=1"]
        command += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
        command += [*arguments[module:], "--preset=lstm", *SHORTER["papers", "train"]]
        _check_outputs(arguments, self._python(*command), before)

    def curl(self, *arguments):
        """It calls the service that the page started, and no other. `ID` is the last job's."""
        [url] = [argument for argument in arguments if "://" in argument]
        assert url.startswith(SERVICE_URL)
        own = url.replace(SERVICE_URL, self._service.address)
        if "/ID" in own:
            assert self._service.wait_for(self._job, "done", "failed")["status"] == "done"
            own = own.replace("/ID", f"/{self._job['id']}")
        command = ["curl", "-q", "--fail", "--silent", "--show-error", "--noproxy", "*"]
        command += [own if argument == url else argument for argument in arguments]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        if "-O" in arguments:
            assert Path(url.rpartition("/")[2]).stat().st_size
        elif "id" in (reply := json.loads(done.stdout)):
            self._job = reply
        else:
            assert reply["results"]


def _modified():
    return {(path, path.stat().st_mtime_ns) for path in Path().iterdir()}


def _check_outputs(arguments, printed, before):
    written = [path.name for path, _ in _modified() - before]
    named = [name for option, name in pairwise(arguments) if option in ("-o", "--report")]
    assert named or printed
    for name in named:  # `--split` adds to the name
        assert any(file.startswith(Path(name).stem) for file in written), written


@pytest.mark.usefixtures("stand_ins")
@pytest.mark.parametrize("page", [page for page in PAGES if RUN[page]], ids=lambda page: page.name)
def test_the_examples_run(page, run, python, serve, samples, named_files, python_names):
    shutil.copytree(samples if page.stem == "tutorials" else named_files, ".", dirs_exist_ok=True)
    shell = Shell(run, python, serve)
    for language, code in RUN[page]:
        try:
            if language == "python":
                exec(code, dict(python_names))
            else:
                assert language == "sh", "Mark data as text, or give a reason in NOT_RUN."
                program, *arguments = shlex.split(code, comments=True)
                getattr(shell, program)(*arguments)
        except Exception as error:
            error.add_note(f"In the example: {code}")
            raise


def test_commands_that_are_not_run_still_parse():
    lines = re.findall(r"(?m)(?:^|/bin/)agritext (.*)", "\n".join(LEFT))
    assert lines
    for arguments in map(shlex.split, lines):
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        assert command.make_context("agritext", arguments).params


def test_every_exception_is_still_needed():
    assert [p for p in NOT_RUN if not any(re.search(p, code) for code in LEFT)] == []


def anchors(page):
    headings = (text for start, text in pairwise(tokens(page)) if start.type == "heading_open")
    return {re.sub(r"[^\w -]", "", text.content.lower()).replace(" ", "-") for text in headings}


def links(page):
    targets = (span.attrs.get("href") or span.attrs.get("src") for span in inline_tokens(page))
    return [target for target in targets if target and "://" not in target]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in links(page):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_leads_to_every_page():
    readme, *pages = PAGES
    assert set(pages) <= {ROOT / link for link in links(readme)}


def test_the_manual_is_short():
    pages = list((ROOT / "docs").rglob("*.md"))
    assert 0 < len(pages) <= MOST_PAGES
    assert sum(len(page.read_text("utf-8").split()) for page in pages) <= MOST_WORDS


def test_every_picture_is_on_a_page():
    linked = {page.parent / link for page in PAGES for link in links(page)}
    assert set((ROOT / "docs").glob("*.png")) <= linked
