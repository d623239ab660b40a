"""Converting exports to JSON Lines: CPU seconds and peak memory, beside rispy and Biopython.

Each input is the real exports of one format, repeated. Each run is a new process, timed with its
start. A peer parses the file, picks the fields of a corpus file, and writes them with the JSON
library that agritext uses. It is spared the cleaning of markup and the making of ids.
Both sides start from cached bytecode, as they do once pip has installed them.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

WRITE = """
import orjson
with open(sys.argv[2], "wb") as out:
    for paper in map(pick, records):
        out.write(orjson.dumps(paper, default=str, option=orjson.OPT_APPEND_NEWLINE))
"""
RISPY = """
import sys, rispy
KEYS = '''id title abstract doi keywords authors author_address year secondary_title call_number
type_of_reference volume number start_page end_page urls secondary_authors publisher
place_published issn custom2'''.split()
def pick(record):
    return {key: record.get(key) for key in KEYS}
records = rispy.load(open(sys.argv[1], encoding="utf-8"))
"""
BIO_MEDLINE = """
import sys
from Bio import Medline
KEYS = "PMID TI AB FAU AD DP JT PT VI IP PG FED PB IS".split()
def pick(record):
    paper = {key: record.get(key) for key in KEYS}
    paper["keywords"] = record.get("OT") or record.get("MH")
    paper["doi"] = next((i[:-6] for i in record.get("AID", ()) if i.endswith("[doi]")), None)
    return paper
records = Medline.parse(open(sys.argv[1], encoding="utf-8"))
"""
BIO_ENTREZ = """
import sys
from Bio import Entrez
def pick(record):
    citation = record["MedlineCitation"]
    article = citation["Article"]
    authors, issue = article.get("AuthorList", ()), article["Journal"]["JournalIssue"]
    ids = record["PubmedData"]["ArticleIdList"]
    return {
        "id": citation["PMID"], "title": article["ArticleTitle"],
        "abstract": " ".join(article.get("Abstract", {}).get("AbstractText", ())),
        "keywords": [word for words in citation["KeywordList"] for word in words],
        "authors": [f"{a.get('LastName')}, {a.get('ForeName')}" for a in authors],
        "organizations": [i["Affiliation"] for a in authors for i in a["AffiliationInfo"]],
        "doi": next((i for i in ids if i.attributes["IdType"] == "doi"), None),
        "journal": article["Journal"]["Title"], "year": issue["PubDate"].get("Year"),
        "volume": issue.get("Volume"), "issue": issue.get("Issue"),
        "pages": article.get("Pagination", {}).get("MedlinePgn"),
    }
records = Entrez.read(open(sys.argv[1], "rb"))["PubmedArticle"]
"""
PUBMED_HEAD = (
    '<?xml version="1.0" ?>\n<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle, 1st '
    'January 2025//EN" "https://dtd.nlm.nih.gov/ncbi/pubmed/out/pubmed_250101.dtd">\n'
    "<PubmedArticleSet>\n"
)
# The files, a record's pattern, what stands around the records, and the peer.
FORMATS = {
    "RIS": ("ris/_baseline_*", r"TY  - .*?\nER  -", "", "", RISPY),
    "MEDLINE": ("medline/*", r"PMID- .*?(?=\n\n|\n*\Z)", "", "", BIO_MEDLINE),
    "PubMed XML": (
        "pubmed_xml/pubmed*",
        r"<PubmedArticle>.*?</PubmedArticle>",
        PUBMED_HEAD,
        "</PubmedArticleSet>\n",
        BIO_ENTREZ,
    ),
}
# Biopython holds a whole PubMed file in memory: for 100,000 records, over 15 GB.
LARGEST_PEER_INPUT = {"PubMed XML": 5_000}


def write_input(data: Path, name: str, count: int, path: Path) -> None:
    files, pattern, head, tail, _ = FORMATS[name]
    texts = [file.read_text("utf-8-sig") for file in sorted((data / "formats").glob(files))]
    records = [record for text in texts for record in re.findall(pattern, text, re.DOTALL)]
    with path.open("w", encoding="utf-8") as file:
        file.write(head)
        file.writelines(record + "\n\n" for record in islice(cycle(records), count))
        file.write(tail)


def measure(arguments: list[object], output: Path, count: int) -> tuple[float, float]:
    """CPU seconds and peak megabytes of a process that has to write `count` lines."""
    cache = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(output.with_name("cache"))}
    command = [sys.executable, *map(str, arguments)]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, env=os.environ | cache)
    errors = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, errors.decode()
    with output.open("rb") as lines:
        assert sum(1 for _ in lines) == count
    output.unlink()
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def compare(data: Path, name: str, count: int, repeats: int, with_peer: bool) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "export"), Path(folder, "corpus.jsonl")
        commands = {"agritext": ["-m", "agritext", "papers", "convert", source, "-o", output]}
        if with_peer:
            commands["peer"] = ["-c", FORMATS[name][-1] + WRITE, source, output]
        write_input(data, name, 1, source)
        for command in commands.values():
            measure(command, output, 1)  # fills the cache
        write_input(data, name, count, source)
        runs = [
            {who: measure(command, output, count) for who, command in commands.items()}
            for _ in range(repeats)
        ]
        result = {"format": name, "records": count, "input_mb": round(source.stat().st_size / 1e6)}
    for who in commands:
        seconds, megabytes = min(run[who] for run in runs)
        result |= {f"{who}_seconds": round(seconds, 2), f"{who}_mb": round(megabytes)}
    if with_peer:
        result["speedup"] = round(result["peer_seconds"] / result["agritext_seconds"], 2)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--format", choices=FORMATS, action="append")
    parser.add_argument("--records", type=int, action="append")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--quick", action="store_true", help="500 records, once")
    options = parser.parse_args()
    for name in options.format or FORMATS:
        largest = LARGEST_PEER_INPUT.get(name, 100_000)
        for count in [500] if options.quick else options.records or [min(largest, 10_000), 100_000]:
            repeats = 1 if options.quick or count > largest else options.repeats
            result = compare(options.data, name, count, repeats, with_peer=count <= largest)
            print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
