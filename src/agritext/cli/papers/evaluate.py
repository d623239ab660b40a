"""`agritext papers evaluate`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from agritext.cli.options import DeviceOption, Encoding, Json, Seed, Sheet, Threads
from agritext.cli.output import print_json_lines, print_table
from agritext.cli.papers.options import MODEL_HELP, AbstractColumn, Beam, TitleColumn

if TYPE_CHECKING:
    from agritext.papers.evaluation import Evaluation


def evaluate(
    files: Annotated[list[str], Argument(help="Tables of abstracts with their real titles.")],
    models: Annotated[
        list[str] | None, Option("--model", help=f"{MODEL_HELP} Repeat it to compare several.")
    ] = None,
    beam: Beam = 4,
    stem: Annotated[bool, Option(help="Match English words by their Porter stems.")] = True,
    seed: Seed = 0,
    as_json: Json = False,
    abstract_column: AbstractColumn = None,
    title_column: TitleColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    threads: Threads = None,
    device: DeviceOption = "auto",
) -> None:
    """Score written titles against the real ones with ROUGE."""
    from agritext.papers.evaluation import evaluate_titles, scorable
    from agritext.papers.reading import read_papers
    from agritext.papers.titles.writer import TitleWriter

    records = read_papers(
        files,
        abstract_column=abstract_column,
        title_column=title_column,
        sheet=sheet,
        encoding=encoding,
    )
    papers = scorable(records)  # before any download
    writers = {
        model: TitleWriter.load(model, threads=threads, device=device, beam=beam)
        for model in models or ["default"]
    }
    evaluation = evaluate_titles(papers, writers, seed, stem)
    if as_json:
        print_json_lines([asdict(evaluation)])
    else:
        print_evaluation(evaluation)


def print_evaluation(evaluation: "Evaluation") -> None:
    rows = [
        [
            scores.model,
            variant.replace("rouge", "ROUGE-"),
            *(f"{e.mean:.1f} ({e.low:.1f}-{e.high:.1f})" for e in estimates.values()),
        ]
        for scores in evaluation.models
        for variant, estimates in scores.rouge.items()
    ]
    print_table(["model", "score", "recall", "precision", "F1"], rows)
    print(f"\nMeans over {evaluation.papers:,} papers, with 95% confidence intervals.")
    for scores in evaluation.models:
        if scores.key_sentences:
            print(f"{scores.model} gave the key sentence for {scores.key_sentences:,} of them.")
    print(f"Signature: {evaluation.signature}")
