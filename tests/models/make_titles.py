"""Write tiny title models of today's format: `python -m tests.models.make_titles`.

Run it once when the format version changes. Folders of released versions are never rewritten.
"""

import json
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

from agritext import TitleWriter
from agritext.files.model_folder import FORMAT_VERSION
from agritext.papers.titles.training.trainer import train_titles
from tests.papers.training import toy

ABSTRACTS = {
    toy.english: toy.english("lime", "barley", "Zx7").abstract,
    toy.chinese: toy.chinese("氮肥", "水稻", "Zx7").abstract,
}


def write(name, settings, steps, words, papers=100, make=toy.english):
    folder = Path(__file__).parent.resolve() / f"v{FORMAT_VERSION}-titles-{name}"
    if folder.exists():
        return
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        toy.write_bart(Path("tiny-bart"))
        toy.write_bert(Path("tiny-bert"))
        train_titles(toy.corpus(papers, make), folder, settings, max_steps=steps, threads=1)
    shutil.rmtree(folder / "tensorboard")
    [title] = TitleWriter.load(folder).unchecked().write([ABSTRACTS[make]])
    expected = {"abstract": ABSTRACTS[make], "opening": " ".join(title.split()[:words])}
    folder.with_suffix(".json").write_text(json.dumps(expected) + "\n", "utf-8")


if __name__ == "__main__":
    # Only the words that the model is sure of: rounding differs by processor.
    write("lstm", toy.small("lstm"), 100, 13)
    write("paper", toy.small("paper"), 300, 2)
    write("finetune", toy.small_finetune("tiny-bart"), 200, 2)
    write("wording", toy.small_finetune("tiny-bart"), 200, 2, papers=230)
    write("chinese", toy.small("chinese", base="tiny-bert"), 100, 1, make=toy.chinese)
