"""A long job of titles in one process and on local Ray, and whether the two agree.

python -m benchmarks.jobs [--data DIR] [--quick] [--records N] [--model MODEL]
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from agritext import read_papers
from agritext.cli.output import print_table
from agritext.files.writing import write_table
from benchmarks import harness


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--quick", action="store_true", help="16 abstracts")
    parser.add_argument(
        "--records", type=int, default=1000, help="the default model takes over ten minutes"
    )
    parser.add_argument("--model", default="default")
    arguments = parser.parse_args()
    papers = read_papers(arguments.data / "papers" / "test.jsonl.gz")
    papers = papers[: 16 if arguments.quick else arguments.records]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "abstracts.csv")
        write_table(source, ["abstract"], ([paper.abstract] for paper in papers))
        command = [sys.executable, "-m", "agritext", "papers", "titles", source]
        seconds, outputs = {}, set()
        for name, options in {"one process": [], "Ray": ["--ray", "local"]}.items():
            output = Path(folder, f"{name}.csv")
            options += ["--model", arguments.model, "-o", output]
            seconds[name] = harness.seconds(partial(subprocess.run, command + options, check=True))
            outputs.add(output.read_bytes())
    rows = (
        [name, took, f"{took / seconds['one process'] - 1:+.0%}"] for name, took in seconds.items()
    )
    print_table([f"{len(papers):,} abstracts", "seconds", "cost"], rows)
    print("The outputs are the same." if len(outputs) == 1 else "The outputs DIFFER.")


if __name__ == "__main__":
    main()
