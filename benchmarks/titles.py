"""Titles: ROUGE on the test abstracts, and speed beside flan-t5-base on stock CTranslate2.

python -m benchmarks.titles [--data DIR] [--quick] [--models FOLDER...] [--train MINUTES]

English models are also scored on one literature search that `--train` leaves out.
"""

import gzip
import json
import random
import tempfile
from functools import partial
from pathlib import Path

import ctranslate2
from tokenizers import Tokenizer

from agritext import TitleWriter, read_papers
from agritext.cli.output import print_table
from agritext.cli.papers.evaluate import print_evaluation
from agritext.papers.titles.scoring.evaluation import evaluate_titles
from agritext.papers.titles.seq2seq import Seq2SeqSettings
from agritext.papers.titles.training.settings import PRESETS
from agritext.papers.titles.writer import DEFAULT_MODEL
from agritext.runtime.machine import thread_count
from agritext.runtime.pretrained import converted
from benchmarks import harness

PEER = "flan-t5-base, stock"
UNSEEN_SEARCH, UNSEEN_PAPERS = "kanedan29/topic_model_article", 300


class StockFlan:
    """int8, the whole abstract, greedy, a replica on each core, in batches sorted by length."""

    def __init__(self):
        folder = converted(DEFAULT_MODEL)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_truncation()
        self.translator = ctranslate2.Translator(
            str(folder), compute_type="int8", inter_threads=thread_count(None), intra_threads=1
        )

    def write(self, abstracts):
        sources = [self.tokenizer.encode(Seq2SeqSettings.prompt + a).tokens for a in abstracts]
        results = self.translator.translate_batch(
            sources, max_batch_size=8, beam_size=1, max_decoding_length=64
        )
        ids = [list(map(self.tokenizer.token_to_id, result.hypotheses[0])) for result in results]
        return self.tokenizer.decode_batch(ids)


def split_by_search(data):
    """The English training papers, and a sample of the one search that they lack."""
    path = data / "papers" / "train.jsonl.gz"
    with gzip.open(path) as lines:
        ids = {
            record["id"] for record in map(json.loads, lines) if record["source"] == UNSEEN_SEARCH
        }
    papers = read_papers(path)
    unseen = random.Random(0).sample([paper for paper in papers if paper.id in ids], UNSEEN_PAPERS)
    return [paper for paper in papers if paper.id not in ids], unseen


def trained_writers(arguments):
    from agritext.papers.titles.training.trainer import train_titles

    writers = {model.name: TitleWriter.load(model, device="cpu") for model in arguments.models}
    for preset in PRESETS if arguments.train else ():
        if preset == "chinese":
            papers = read_papers(arguments.data / "papers-zh" / "train.jsonl.gz")
        else:
            papers, _ = split_by_search(arguments.data)
        with tempfile.TemporaryDirectory() as folder:
            facts = train_titles(papers, folder, preset, max_minutes=arguments.train, device="cpu")
            writers[f"{preset}, new"] = TitleWriter.load(folder, device="cpu")
        print(f"{preset}: {facts['steps']:,} steps in {facts['minutes']} minutes", flush=True)
    return writers


def compare_speed(writers, abstracts):
    speeds = {}
    for name, writer in writers.items():
        writer.write(abstracts[:1])
        speeds[name] = len(abstracts) / harness.seconds(partial(writer.write, abstracts))
    rows = [[name, speed, f"{speed / speeds[PEER]:.1f}x"] for name, speed in speeds.items()]
    print_table([f"{len(abstracts)} abstracts", "titles/s", "ratio"], rows)
    print(flush=True)


def score_peer(peer, papers):
    from agritext.papers.titles.scoring.rouge import score_pairs

    titles = peer.write([paper.abstract for paper in papers])
    f1 = score_pairs([paper.title for paper in papers], titles).mean(axis=0)[:, -1]
    print(f"{PEER}: ROUGE-1, -2 and -L F1 {f1.round(1)} on {len(papers):,} papers\n", flush=True)


def measure_english(arguments, trained):
    papers = read_papers(arguments.data / "papers" / "test.jsonl.gz")
    timed, scored = (16, 16) if arguments.quick else (64, len(papers))
    names = "default", "quick", "textrank", "lead"
    writers = {name: TitleWriter.load(name, device="cpu") for name in names} | trained
    peer = StockFlan()
    if "speed" in arguments.parts:
        compare_speed({PEER: peer, **writers}, [paper.abstract for paper in papers[:timed]])
    sets = {"rouge": papers}
    if "unseen" in arguments.parts:
        sets["unseen"] = split_by_search(arguments.data)[1]
    for part in filter(arguments.parts.__contains__, sets):
        print("A search that training never saw" if part == "unseen" else "English")
        if "peer" in arguments.parts:
            score_peer(peer, sets[part][:scored])
        print_evaluation(evaluate_titles(sets[part][:scored], writers))
        print(flush=True)


def score_chinese(arguments, trained):
    papers = read_papers(arguments.data / "papers-zh" / "test.jsonl.gz")
    writers = {name: TitleWriter.load(name) for name in ("phrases", "textrank", "lead")} | trained
    print("Chinese")
    print_evaluation(evaluate_titles(papers[:16] if arguments.quick else papers, writers))
    print(flush=True)


def main():
    parts = ["speed", "peer", "rouge", "unseen", "chinese"]
    parser = harness.parser(__doc__)
    parser.add_argument("--quick", action="store_true", help="16 abstracts")
    parser.add_argument("--models", nargs="*", type=Path, default=[], help="trained folders")
    parser.add_argument("--train", type=float, help="train each preset for this many minutes")
    parser.add_argument("--parts", nargs="+", default=parts, choices=parts)
    arguments = parser.parse_args()
    trained = trained_writers(arguments)
    chinese = {name: writer for name, writer in trained.items() if writer.preset == "chinese"}
    if "chinese" in arguments.parts:
        score_chinese(arguments, chinese)
    if set(arguments.parts) != {"chinese"}:
        measure_english(arguments, {name: trained[name] for name in trained if name not in chinese})


if __name__ == "__main__":
    main()
