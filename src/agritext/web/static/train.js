// A labelled spreadsheet: check it, train on it, see the scores, try the model and take it.
import { questionBox } from "./ask.js";
import { choice, field, figures, make, percent, relay, say, table } from "./dom.js";
import { JobView, notesOf } from "./job.js";
import { uploadForm } from "./upload.js";

export function trainPanel(service) {
  const training = new JobView(service, "/v1/questions/models", (job, stem) => [
    make("div", { class: "card" },
      say("h3", "train.done"),
      scores(job.result),
      training.downloads(job, stem, { router: "train.download" }),
      say("p", "train.howToServe", {}, { class: "soft" }),
      job.result.has_answers && say("p", "train.privacy", {}, { class: "soft" }),
      notesOf(job)),
    say("h3", "train.try"),
    questionBox(job.url, job.result.has_answers),
  ]);

  const settings = make("form", {
    onsubmit: (event) => {
      event.preventDefault();
      training.start(files, settings);
      training.area.scrollIntoView({ block: "nearest" });
    },
  },
  say("h3", "train.next"),
  make("div", { class: "fields" }, choice("preset", ["fast", "accurate"]), field("test", { type: "file" })),
  field("answers", { type: "checkbox", checked: true }),
  say("button", "train.submit"));

  const checking = new JobView(service, "/v1/questions/checks", (job, stem) => [
    make("div", { class: "card" },
      say("h3", "check.heading"),
      notesOf(job),
      findings(job.result),
      checking.downloads(job, stem, { checked: "check.download" })),
    make("div", { class: "card" }, settings),
  ]);

  const files = uploadForm({
    prompt: "train.drop",
    formats: "upload.tables",
    multiple: true,
    options: [
      ["text_column", "label_column", "answer_column", "sheet", "encoding"].map((name) => field(name)),
      ["synonyms", "terms"].map((name) => field(name, { type: "file" })),
    ],
    onReady: () => checking.start(files),
  });
  return [files, checking.area, training.resume().area];
}

function findings(found) {
  const flagged = (key, count) => [key, count, count > 0];
  const sizes = found.classes.map(({ label, rows, thin }) =>
    [`${label}`, [rows.toLocaleString("en"), thin && [" ", say("span", "check.thin", {}, { class: "badge unsure" })]]]);
  const hasSeveralFiles = new Set(found.suspects.map(({ source }) => source)).size > 1;
  const suspects = found.suspects.map(({ source, row, question, label, suggested }) =>
    [hasSeveralFiles ? `${source} ${row}` : row, question, `${label}`, `${suggested}`]);
  const conflicts = found.conflicts.map(({ question, rows }) =>
    [question, rows.map(({ label, row }) => `${label} (${row})`).join(", ")]);
  return [
    figures(
      ["check.usable", found.usable_rows],
      ["check.classes", found.classes.length],
      flagged("check.leftOut", found.rows - found.usable_rows),
      flagged("check.suspects", found.suspects_found),
      flagged("check.conflicts", found.conflicts_found),
      ["check.repeats", found.repeats],
      ["check.private", found.private_rows],
      ...(found.thesaurus_coverage === null ? [] : [["check.coverage", percent(found.thesaurus_coverage)]])),
    table("check.sizes", ["label", "rows"], sizes),
    table("check.suspectRows", ["row", "question", "label", "suggested"], suspects, found.suspects_found),
    table("check.conflictRows", ["question", "labelsAndRows"], conflicts, found.conflicts_found),
  ];
}

function scores({ rows, labels, validation, evaluation }) {
  const accuracy = validation.accuracy === null ? "–" : percent(validation.accuracy, 1);
  return [
    figures(
      ["train.accuracy", accuracy],
      ["train.heldOut", validation.rows],
      ["train.rows", rows],
      ["check.classes", labels.length]),
    evaluation && [
      say("h3", "train.onTest"),
      evaluation.notes.map((note) => relay("p", note, { class: "notice" })),
      figures(
        ["train.testAccuracy", percent(evaluation.accuracy, 1)],
        ["train.macroF1", percent(evaluation.macro_f1, 1)],
        ["train.unsureShare", percent(evaluation.unsure_share, 1)]),
      table("train.byLabel", ["label", "precision", "recall", "rows"], evaluation.labels.map((each) =>
        [`${each.label}`, percent(each.precision), percent(each.recall), each.support])),
    ],
  ];
}
