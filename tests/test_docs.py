import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

from agritext.cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIALS = (ROOT / "docs" / "tutorials.md").read_text("utf-8").split("\n## ")[1:]


def commands(text):
    return [
        shlex.split(line, comments=True)
        for line in re.findall(r"(?m)^agritext (.*)", "\n".join(text.split("```")[1::2]))
    ]


@pytest.mark.parametrize("tutorial", TUTORIALS, ids=lambda text: text.partition("\n")[0])
def test_a_tutorial_runs_as_written(tutorial, run, samples):
    shutil.copytree(samples, ".", dirs_exist_ok=True)
    assert commands(tutorial)
    for arguments in commands(tutorial):
        # The default title model's smaller sibling, which other tests have fetched.
        smaller = ["--model", "google/flan-t5-small"] if arguments[1] == "titles" else []
        printed = run(*arguments, *smaller)
        written = arguments[arguments.index("-o") + 1] if "-o" in arguments else None
        assert list(Path().glob(f"{Path(written).stem}*")) if written else printed.out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_in_the_docs_parse(page):
    for arguments in commands(page.read_text("utf-8")):
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        assert command.make_context("agritext", arguments).params


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_docs_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", name).replace(" ", "-") for name in headings]
