"""`agritext papers train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from agritext.cli.options import DeviceOption, Json, Seed, Threads
from agritext.cli.output import print_json_lines
from agritext.cli.papers.options import with_table_options

if TYPE_CHECKING:
    from agritext.papers.reading import TableOptions


@with_table_options
def train(
    files: Annotated[list[str], Argument(help="Papers with titles and abstracts.")],
    output: Annotated[Path, Option("--output", "-o", help="The model folder to write.")],
    preset: Annotated[
        Literal["finetune", "chinese", "lstm", "paper"],
        Option(
            help="finetune becomes chinese for Chinese papers; lstm needs no download; "
            "paper is the published method."
        ),
    ] = "finetune",
    base: Annotated[
        str | None,
        Option(
            help="The model to start from: a Hugging Face name or a folder.",
            show_default="flan-t5-base, or bert-base-chinese",
        ),
    ] = None,
    max_minutes: Annotated[
        float | None,
        Option(help="Stop after this long.", show_default="60, or no limit with --max-steps"),
    ] = None,
    max_steps: Annotated[int | None, Option(min=1, help="Train for this many batches.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with a run that was killed.")] = False,
    seed: Seed = 0,
    as_json: Json = False,
    threads: Threads = None,
    device: DeviceOption = "auto",
    *,
    reading: "TableOptions",
) -> None:
    """Train a title model on your own papers."""
    from agritext import read_papers, train_titles
    from agritext.files.paths import refuse_overwriting_input
    from agritext.papers.reading import input_files
    from agritext.papers.titles.training.settings import choose_settings, require_libraries

    require_libraries(choose_settings(preset, base))
    refuse_overwriting_input(output, input_files(files))
    papers = read_papers(files, **vars(reading))
    facts = train_titles(
        papers,
        output,
        preset,
        base=base,
        max_minutes=max_minutes,
        max_steps=max_steps,
        seed=seed,
        resume=resume,
        threads=threads,
        device=device,
    )
    if not facts:  # under torchrun, the first process speaks for all
        return
    if as_json:
        print_json_lines([{"model": str(output), **facts}])
        return
    held_out = facts["validation"]
    print(
        f"Took {facts['steps']:,} steps on {facts['pairs']['training']:,} papers, "
        f"and kept step {facts['best_step']:,}: {output}\n"
        f"ROUGE-1, -2 and -L of greedy titles for {held_out['papers']:,} held-out papers: "
        f"{held_out['rouge1']:.1f}, {held_out['rouge2']:.1f}, {held_out['rougeL']:.1f}"
    )
