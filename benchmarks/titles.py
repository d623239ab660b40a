"""Titles: speed beside `transformers.generate`, and ROUGE on the test abstracts.

python -m benchmarks.titles [--data DIR] [--quick]
"""

import argparse
import time
from pathlib import Path

import torch
import transformers
from tokenizers import Tokenizer

from agritext import TitleWriter, read_papers
from agritext.cli.output import print_table
from agritext.cli.papers.evaluate import print_evaluation
from agritext.papers.cleaning import prose_sentences
from agritext.papers.evaluation import evaluate_titles
from agritext.papers.titles.seq2seq import Seq2SeqDecoder, Seq2SeqSettings
from agritext.papers.titles.writer import DEFAULT_MODEL
from agritext.runtime.machine import thread_count
from agritext.runtime.pretrained import converted, fetch

BEAM = 4
PEER_BATCH = 4  # the quickest of 1, 4 and 8 on two cores


def time_agritext(writer: TitleWriter, abstracts: list[str]) -> float:
    """Seconds from text to checked titles, retries included."""
    writer.write(abstracts[:1])
    start = time.perf_counter()
    writer.write(abstracts)
    return time.perf_counter() - start


def time_transformers(abstracts: list[str]) -> float:
    """Seconds to decode alone, from the tokens that agritext reads, in batches sorted by length."""
    settings = Seq2SeqSettings()
    folder = converted(DEFAULT_MODEL)
    decoder = Seq2SeqDecoder(folder, settings, threads=1, device="cpu")
    vocabulary = Tokenizer.from_file(str(folder / "tokenizer.json")).get_vocab()
    sources = sorted((decoder.source_tokens(prose_sentences(a)) for a in abstracts), key=len)
    ids = [[vocabulary.get(token, vocabulary["<unk>"]) for token in source] for source in sources]

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(thread_count(None))
    weights = fetch(DEFAULT_MODEL)
    tokenizer = transformers.AutoTokenizer.from_pretrained(weights)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(weights).eval()

    @torch.inference_mode()
    def generate(batch: list[list[int]]) -> None:
        model.generate(
            **tokenizer.pad({"input_ids": batch}, return_tensors="pt"),
            num_beams=BEAM,
            early_stopping=True,
            length_penalty=settings.length_penalty,
            min_new_tokens=settings.fewest_title_tokens,
            max_new_tokens=settings.most_title_tokens,
        )

    generate(ids[:1])
    start = time.perf_counter()
    for first in range(0, len(ids), PEER_BATCH):
        generate(ids[first : first + PEER_BATCH])
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--quick", action="store_true", help="small samples, in about a minute")
    arguments = parser.parse_args()
    papers = read_papers(arguments.data / "papers" / "test.jsonl.gz")
    writers = {
        model: TitleWriter.load(model, device="cpu", beam=BEAM)
        for model in ("default", "textrank", "lead")
    }

    sample = [paper.abstract for paper in papers if paper.abstract][: 8 if arguments.quick else 32]
    ours, peer = time_agritext(writers["default"], sample), time_transformers(sample)
    print(f"{DEFAULT_MODEL}, beam {BEAM}, {len(sample)} abstracts, {thread_count(None)} threads")
    print_table(
        ["runtime", "titles/s", "ratio"],
        [
            ["agritext (int8)", len(sample) / ours, f"{peer / ours:.1f}x"],
            [f"transformers.generate (float32, batch {PEER_BATCH})", len(sample) / peer, "1.0x"],
        ],
    )
    print(flush=True)
    print_evaluation(evaluate_titles(papers[:50] if arguments.quick else papers, writers))


if __name__ == "__main__":
    main()
