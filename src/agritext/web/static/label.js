// A spreadsheet of questions, given back with their labels.
import { chance, choice, field, figures, make, say, table } from "./dom.js";
import { JobView, notesOf } from "./job.js";
import { uploadForm } from "./upload.js";

export function labelPanel(service) {
  const view = new JobView(service, "/v1/questions/predictions", (job, stem) => {
    const { rows, unsure, first_unsure: listed } = job.result;
    const doubts = listed.map(({ row, question, label, score }) =>
      [row, question, ...(label === null ? ["–", "–"] : [`${label}`, chance(score)])]);
    return make("div", { class: "card" },
      figures(["label.rows", rows], ["label.unsure", unsure, unsure > 0]),
      view.downloads(job, stem, { labelled: "label.download", unsure: "label.downloadUnsure" }),
      say("p", "label.columns", {}, { class: "soft" }),
      notesOf(job),
      table("label.unsureRows", ["row", "question", "guess", "score"], doubts, unsure));
  });
  const form = uploadForm({
    prompt: "label.drop",
    formats: "upload.tables",
    options: [field("text_column"), field("sheet"), field("encoding"), choice("format", ["", "xlsx", "csv"])],
    onReady: () => view.start(form),
  });
  return [form, view.resume().area];
}
