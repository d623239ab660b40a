// Building elements. Text is only ever set as text, so nothing that a user wrote becomes markup.
import { retell } from "./language.js";

export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((c) => c != null && c !== false));
  return element;
}

/** An element that holds a phrase, and follows the page's language. */
export function say(tag, key, values = {}, attributes = {}) {
  return retell(make(tag, { ...attributes, "data-say": key, "data-values": JSON.stringify(values) }));
}

/** The same for a message from the service. */
export function relay(tag, message, attributes = {}) {
  return retell(make(tag, { ...attributes, "data-message": message }));
}

export const button = (key, onclick, style = "") =>
  say("button", key, {}, { type: "button", class: style, onclick });

export const labelled = (key, control) => make("label", {}, say("span", key), control);

export const field = (name, attributes = {}) =>
  labelled(`field.${name}`, make("input", { name, ...attributes }));

export const choice = (name, values) =>
  labelled(`field.${name}`, make("select", { name }, values.map((value) =>
    say("option", `${name}.${value}`, {}, { value }))));

export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

/** A model is never certain, so rounding must not say that it is. */
export const chance = (score) => (score >= 0.995 ? ">99%" : score < 0.005 ? "<1%" : percent(score));

/** Each entry is a phrase, its figure, and whether that calls for attention. */
export function figures(...entries) {
  return make("div", { class: "figures" }, entries.map(([key, figure, isFlagged]) =>
    make("div", { class: isFlagged ? "flagged" : "" },
      make("b", {}, figure.toLocaleString("en")), say("span", key, {}, { class: "soft" }))));
}

export function table(heading, columns, rows, total = rows.length) {
  if (!rows.length) return null;
  const head = make("tr", {}, columns.map((name) => say("th", `column.${name}`, {}, { scope: "col", class: name })));
  const body = rows.map((cells) => make("tr", {}, cells.map((cell, at) => make("td", { class: columns[at] }, cell))));
  return [
    say("h3", heading),
    total > rows.length && say("p", "table.first", { shown: rows.length, total }, { class: "soft" }),
    retell(make("div", { class: "scroll", tabindex: 0, role: "group", "data-name": heading },
      make("table", {}, make("thead", {}, head), make("tbody", {}, body)))),
  ];
}

export function complaint(error) {
  const reason = error.phrase ? say("div", error.phrase, error.values) : relay("div", error.message);
  return make("div", { class: "error", role: "alert" }, say("strong", "error.heading"), reason);
}

/** Fill `area` with what `work` gives. A slower, earlier answer never replaces a later one. */
export async function showWhenReady(area, waiting, work) {
  const placeholder = say("p", waiting, {}, { class: "soft" });
  fill(area, placeholder);
  const content = await work().catch(complaint);
  if (placeholder.isConnected) fill(area, content);
}
