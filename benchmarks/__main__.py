"""Every figure of the docs, beside its peer.

python -m benchmarks [--data DIR] [--quick | --long] [--models FOLDER...]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from agritext.files.writing import write_table
from benchmarks import harness

QUICK_ROWS = 1500
# Each script's arguments in a full run, and in a quick one.
SCRIPTS = {
    "first_day": ("", "--sets kcc-crops --draws 1"),
    "off_topic": ("", "--rows 2000"),
    "advice": ("", "--rows 5000"),
    "review": ("", "--quick"),
    "titles": ("", "--quick --parts speed rouge chinese"),
    "routing": (
        "--models svm fasttext fast",
        "--sets zh-farming kcc-crops --models svm fasttext fast --seeds 1",
    ),
    "paper": ("--parts speed start_up", "--sets kcc-crops --parts speed"),
    "answers": ("", "--parts paraphrases speed"),
    "trends": ("", "--quick"),
    "formats": ("", "--quick"),
    "repeats": ("", "--quick"),
    "digest": ("", "--quick"),
    "scaling": ("", "--quick --languages zh --features train predict ask titles digest"),
    "service": ("", "--quick"),
    "jobs": ("--model quick", "--quick"),
}
# With the models that take up to an hour each to train.
LONG = {"titles": "--train 60", "routing": "", "paper": ""}


def thinned(data, folder):
    """`data` with each set of questions cut down to an even sample of its rows."""
    (folder / "questions").mkdir()
    for path in [*data.iterdir(), *(data / "questions").iterdir()]:
        if path.parent.name == "questions" and any(path.glob("train.csv*")):
            for split in ("train", "test"):
                examples = harness.read_split(data, path.name, split)
                rows = list(zip(examples.questions, examples.answers, examples.labels, strict=True))
                sample = rows[:: max(1, len(rows) // QUICK_ROWS)]
                target = folder / "questions" / path.name / f"{split}.csv"
                write_table(target, ["question", "answer", "label"], sample)
        elif path.name != "questions":
            (folder / path.relative_to(data)).symlink_to(path.resolve())
    return folder


def main():
    parser = harness.parser(__doc__)
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--quick", action="store_true", help="small samples, in a few minutes")
    length.add_argument("--long", action="store_true", help="also train the slow presets")
    parser.add_argument("--models", nargs="+", default=[], help="trained title models to score")
    arguments = parser.parse_args()
    chosen = {name: options[arguments.quick] for name, options in SCRIPTS.items()}
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        data = thinned(arguments.data, Path(scratch)) if arguments.quick else arguments.data
        for name, options in (chosen | (LONG if arguments.long else {})).items():
            print(f"== {name}, at {time.strftime('%H:%M')}", flush=True)
            command = [sys.executable, "-m", f"benchmarks.{name}", "--data", data, *options.split()]
            command += ["--models", *arguments.models] if name == "titles" else []
            if subprocess.run(command).returncode:  # the others are still worth having
                failed.append(name)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
