"""Compare written titles with the papers' own."""

import hashlib
import json
import logging
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version

from agritext import __version__
from agritext.errors import InputError
from agritext.papers.record import Paper
from agritext.papers.rouge import RESAMPLES, Rouge, score_pairs, summarize
from agritext.papers.titles.neural import KEY_SENTENCE
from agritext.papers.titles.writer import TitleWriter

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelScores:
    model: str
    rouge: Rouge
    key_sentences: int  # papers for which the model gave way to the abstract's key sentence
    titles_per_second: float


@dataclass(frozen=True)
class Evaluation:
    papers: int
    signature: str
    models: list[ModelScores]


def scorable(papers: Sequence[Paper]) -> list[Paper]:
    """The papers that have both a title and an abstract."""
    whole = [paper for paper in papers if paper.title and paper.abstract]
    if not whole:
        raise InputError(
            f"Expected papers with both a title and an abstract, found none in {len(papers):,} "
            "records.\nName the columns with --title-column and --abstract-column."
        )
    if left_out := len(papers) - len(whole):
        logger.info("Left out %d of %d records: no title or no abstract.", left_out, len(papers))
    return whole


def evaluate_titles(
    papers: Sequence[Paper], writers: Mapping[str, TitleWriter], seed: int = 0, stem: bool = True
) -> Evaluation:
    papers = scorable(papers)
    models = [_score(name, writer, papers, seed, stem) for name, writer in writers.items()]
    return Evaluation(len(papers), _signature(papers, seed, stem), models)


def _score(
    name: str, writer: TitleWriter, papers: Sequence[Paper], seed: int, stem: bool
) -> ModelScores:
    start = time.perf_counter()
    suggestions = writer.suggest([paper.abstract for paper in papers])
    seconds = time.perf_counter() - start
    references = [paper.title or "" for paper in papers]
    titles = [suggestion.generated or "" for suggestion in suggestions]
    return ModelScores(
        model=name,
        rouge=summarize(score_pairs(references, titles, stem), seed),
        key_sentences=sum(suggestion.method == KEY_SENTENCE for suggestion in suggestions),
        titles_per_second=len(papers) / seconds,
    )


def _signature(papers: Sequence[Paper], seed: int, stem: bool) -> str:
    """Scores are comparable when their signatures are equal."""
    pairs = json.dumps([(paper.title, paper.abstract) for paper in papers])
    settings = {
        "papers": len(papers),
        "data": hashlib.sha256(pairs.encode()).hexdigest()[:12],
        "case": "lower",
        "tok": "rouge-score+han-chars",
        "stem": "porter" if stem else "none",
        "bootstrap": RESAMPLES,
        "seed": seed,
        "rouge-score": version("rouge-score"),
        "agritext": __version__,
    }
    return "|".join(f"{name}:{value}" for name, value in settings.items())
