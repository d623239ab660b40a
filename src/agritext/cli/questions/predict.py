"""`agritext questions predict`."""

from functools import partial

from agritext.cli.options import DeviceOption, Encoding, Json, Output, Sheet, Threads
from agritext.cli.output import print_json_lines, print_table
from agritext.cli.questions.options import Input, ModelFolder, TextColumn, Texts, Top


def predict(
    model: ModelFolder,
    texts: Texts = None,
    source: Input = None,
    output: Output = None,
    top: Top = 3,
    as_json: Json = False,
    text_column: TextColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    threads: Threads = None,
    device: DeviceOption = "auto",
) -> None:
    """Give each question its category, and mark the doubtful ones."""
    from agritext import QuestionClassifier
    from agritext.cli.questions.streaming import open_questions, write_results
    from agritext.questions.examples import Layout
    from agritext.questions.streams import prediction_cells, prediction_header, results_for

    table = open_questions(
        texts, source, output, Layout(text_column, sheet=sheet, encoding=encoding)
    )
    classifier = QuestionClassifier.load(model, threads=threads, device=device)
    results = results_for(table, partial(classifier.classify, top=top), output is not None)
    if output:
        header = prediction_header(table.header)
        write_results(output, header, results, lambda *pair: [prediction_cells(*pair)], as_json)
    elif as_json:
        print_json_lines(result for _, result in results)
    else:
        added = ((result, prediction_cells(row, result)[-1]) for row, result in results)
        print_table(
            ["question", "label", "score", "", "runners-up"],
            (
                [r["question"], r["label"], r["score"], "unsure" * r["unsure"], rest]
                for r, rest in added
            ),
        )
