"""Public functions that join a job to its report."""

from pathlib import Path
from typing import Any

from agritext.files.atomic import atomic_folder
from agritext.files.paths import refuse_deleting_others
from agritext.files.word2vec import write_word2vec
from agritext.questions.examples import Examples
from agritext.questions.fitting import prepare
from agritext.questions.study import Study, StudyOptions
from agritext.reports.study import FILES, write_study
from agritext.runtime.machine import thread_count
from agritext.text.lexicons import Synonyms, Terms, as_synonyms, as_terms

_VECTOR_FILES = [f"vectors/{corpus}.txt" for corpus in ("Q", "Q_A", "Q_B", "Q_A_B")]


def run_study(
    examples: Examples,
    output: Path,
    options: StudyOptions,
    synonyms: Synonyms | None = None,
    terms: Terms | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Run or resume the paper's experiments, and write their report to the folder `output`."""
    refuse_deleting_others(output, [*FILES, *_VECTOR_FILES], "a study")
    study = Study(prepare(examples), as_synonyms(synonyms), as_terms(terms), options, output)
    result = study.run(thread_count(threads))
    refuse_deleting_others(output, [*FILES, *_VECTOR_FILES], "a study")  # hours may have passed
    with atomic_folder(output) as draft:
        write_study(result, f"Study of {', '.join(dict.fromkeys(examples.sources))}", draft)
        for corpus, (words, vectors) in study.learnt_vectors():
            path = draft / "vectors" / f"{corpus}.txt"
            write_word2vec(path, words, (row.tolist() for row in vectors), vectors.shape[1])
    study.partial.discard()
    return result
