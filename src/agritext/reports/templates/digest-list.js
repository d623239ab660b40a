// The list of papers and its filters. Users' text only ever becomes text nodes.

const PAGE = 50;
const AUTHORS = 3;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const papers = data.papers;
const themes = new Map(data.themes.map((theme) => [theme.id, theme]));
const filters = ["search", "theme", "from", "to"].map(byId);
const ticked = new Set();
const highlight = byId("map") ? startMap(byId("map"), papers, themes, showAlone) : () => {};
let shown = [];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function outsideLink(href, ...children) {
  return element("a", { href, target: "_blank", rel: "noopener noreferrer" }, ...children);
}

function themeButton(theme, className) {
  const button = element("button", { className }, theme.name);
  button.dataset.themes = theme.id;
  button.style.setProperty("--colour", theme.colour);
  return button;
}

function keywordButton(keyword) {
  const onclick = () => filterBy({ search: '"' + keyword + '"' });
  return element("button", { className: "keyword", onclick }, keyword);
}

function conceptLink(concept) {
  const link = outsideLink(concept.uri, concept.label + " ↗");
  link.title = ["Thesaurus concept", ...concept.synonyms].join(" · ");
  return link;
}

function citation(paper) {
  const authors = paper.authors.slice(0, AUTHORS).join("; ") + (paper.authors[AUTHORS] ? " et al." : "");
  return [authors, paper.year, paper.journal, paper.doi].filter(Boolean).join(" · ");
}

function abstractOf(paper, open) {
  const start = paper.abstract.indexOf(paper.gist);
  const [before, after] = [paper.abstract.slice(0, start), paper.abstract.slice(start + paper.gist.length)];
  const parts = start < 0 ? [paper.abstract] : [before, element("mark", {}, paper.gist), after];
  return element(
    "details",
    { open },
    element("summary", { className: "quiet" }, "Abstract"),
    element("p", {}, ...parts),
    paper.listed.length && element("p", { className: "quiet" }, "Listed keywords: " + paper.listed.join("; ")),
  );
}

function card(paper) {
  const title = paper.title ?? "Untitled record " + paper.id;
  const onchange = (event) => {
    if (event.target.checked) ticked.add(paper);
    else ticked.delete(paper);
    describeExport();
  };
  return element(
    "article",
    { className: "paper" },
    element("input", { type: "checkbox", checked: ticked.has(paper), ariaLabel: "Select " + title, onchange }),
    element(
      "h3",
      {},
      paper.link ? outsideLink(paper.link, title) : title,
      paper.title_generated && element("span", { className: "badge" }, "generated title"),
    ),
    citation(paper) && element("p", { className: "quiet" }, citation(paper)),
    element("p", { className: paper.gist ? "gist" : "quiet" }, paper.gist ?? "No abstract."),
    element(
      "div",
      { className: "tags" },
      ...(themes.size > 1 ? paper.themes.map((id) => themeButton(themes.get(id), "dotted")) : []),
      ...paper.keywords.map((keyword) => {
        const concept = paper.concepts.find((concept) => concept.keyword === keyword);
        return concept ? conceptLink(concept) : keywordButton(keyword);
      }),
    ),
    paper.gist && abstractOf(paper, shown.length === 1),
  );
}

// Case, accents, character width and hyphens do not matter to a search.
function folded(text) {
  return text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "").replace(/[-‐–]/g, " ");
}

function searchable(paper) {
  const { id, title, abstract, journal, doi, authors, keywords, listed, concepts } = paper;
  const synonyms = concepts.flatMap((concept) => concept.synonyms);
  return (paper.searchable ??= folded([id, title, abstract, journal, doi, authors, keywords, listed, synonyms].flat().join("\n")));
}

// A word is found at the start of words, so that "rice" does not find "price".
function patternsOf(query) {
  return (query.match(/["“][^"”]+["”]|[^\s"“”]+/g) ?? []).map((part) => {
    const text = folded(part.replace(/["“”]/g, "")).trim();
    return new RegExp((/^[a-z]/.test(text) ? "(?<![a-z])" : "") + text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  });
}

function ordered(wanted) {
  const order = byId("order").value;
  if (order === "file") return papers;
  if (order === "newest") return [...papers].sort((a, b) => (b.year ?? 0) - (a.year ?? 0));
  if (wanted.length) return themes.get(wanted[0]).order.map((number) => papers[number]);
  // The themes take turns, so that the first screens show them all.
  const ranks = new Map();
  for (const theme of themes.values()) {
    const own = theme.order.map((number) => papers[number]).filter((paper) => paper.themes[0] === theme.id);
    own.forEach((paper, rank) => ranks.set(paper, rank + (paper.gist ? 0 : papers.length)));
  }
  const rank = (paper) => ranks.get(paper) ?? 2 * papers.length;
  return [...papers].sort((a, b) => rank(a) - rank(b));
}

function applyFilters() {
  const [query, theme, from, to] = filters.map((filter) => filter.value);
  const wanted = theme.split(" ").filter(Boolean).map(Number);
  const patterns = patternsOf(query);
  show(
    ordered(wanted).filter(
      (paper) =>
        wanted.every((id) => paper.themes.includes(id)) &&
        (!(from || to) || (paper.year && paper.year >= (from || 0) && paper.year <= (to || Infinity))) &&
        patterns.every((pattern) => pattern.test(searchable(paper))),
    ),
  );
}

function show(chosen) {
  shown = chosen;
  const isAll = shown.length === papers.length;
  const total = papers.length.toLocaleString("en") + (papers.length === 1 ? " paper" : " papers");
  byId("count").textContent = isAll ? total : shown.length.toLocaleString("en") + " of " + total;
  byId("reset").hidden = isAll;
  byId("list").replaceChildren();
  showMore();
  describeExport();
  highlight(shown);
}

function showMore() {
  const listed = byId("list").childElementCount;
  byId("list").append(...shown.slice(listed, listed + PAGE).map(card));
  byId("more").hidden = listed + PAGE >= shown.length;
}

function filterBy(values) {
  for (const filter of filters) filter.value = values[filter.id] ?? "";
  applyFilters();
  byId("papers").scrollIntoView();
}

function showAlone(paper) {
  filterBy({});
  show([paper]);
}

const selection = () => (ticked.size ? [...ticked] : shown);

function describeExport() {
  const count = selection().length.toLocaleString("en");
  byId("exporting").textContent = "Export " + count + (ticked.size ? " ticked" : "");
  byId("untick").hidden = !ticked.size;
  byId("ris").disabled = byId("csv").disabled = !selection().length;
}

document.addEventListener("click", (event) => {
  const choice = event.target.closest("[data-themes], [data-paper]")?.dataset;
  if (choice?.themes) filterBy({ theme: choice.themes });
  if (choice?.paper) showAlone(papers[choice.paper]);
});
byId("filters").oninput = applyFilters;
byId("reset").onclick = () => filterBy({});
byId("more").onclick = showMore;
byId("untick").onclick = () => {
  ticked.clear();
  for (const box of byId("list").querySelectorAll("input")) box.checked = false;
  describeExport();
};
byId("ris").onclick = () => download("selection.ris", asRis(selection()));
byId("csv").onclick = () => download("selection.csv", asCsv(selection(), themes));
applyFilters();
