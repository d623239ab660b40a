// One question: its category, the runners-up and the closest earlier answers.
import { resultOf } from "./api.js";
import { chance, labelled, make, percent, say, showWhenReady } from "./dom.js";

/** `model` is the URL that `/classify` and `/ask` are under. */
export function questionBox(model, hasAnswers) {
  const answer = make("div", { class: "answer", "aria-live": "polite" });
  const box = make("textarea", {
    rows: 2,
    required: true,
    onkeydown: (event) => {
      // While Chinese is being typed, Enter picks a word. Safari tells only by the code 229.
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
      event.preventDefault();
      box.form.requestSubmit();
    },
  });

  async function ask() {
    const request = { questions: [box.value] };
    const [result, asked] = await Promise.all([
      resultOf(`${model}/classify`, request),
      hasAnswers && resultOf(`${model}/ask`, request),
    ]);
    if (result.label === null) return say("p", "ask.empty", {}, { class: "notice" });
    return [verdict(result), asked && earlierAnswers(asked.matches)];
  }

  function onsubmit(event) {
    event.preventDefault();
    showWhenReady(answer, "ask.waiting", ask);
  }
  return [make("form", { onsubmit }, labelled("ask.question", box), say("button", "ask.submit")), answer];
}

function verdict({ label, score, unsure, top }) {
  return make("div", { class: "card" },
    say("h3", "ask.category"),
    make("div", { class: "verdict" },
      make("strong", {}, label.toString()),
      say("span", unsure ? "ask.unsure" : "ask.sure", { score: chance(score) },
        { class: unsure ? "badge unsure" : "badge" })),
    unsure && say("p", "ask.needsPerson", {}, { class: "notice" }),
    say("h3", "ask.runnersUp"),
    make("div", { class: "ranking" }, top.slice(1).map((other) => [
      make("span", {}, other.label.toString()),
      make("progress", { value: other.score, "aria-hidden": "true" }),
      make("span", {}, chance(other.score)),
    ])));
}

function earlierAnswers(matches) {
  const items = matches.map(({ question, answer, score, label, date, place, source, row }) =>
    make("li", {},
      make("p", {}, make("strong", {}, question)),
      answer && make("p", {}, answer),
      make("p", { class: "soft" },
        say("span", "ask.closeness", { score: percent(score) }),
        [label, date, place].map((fact) => fact !== null && ` · ${fact}`),
        source && [" · ", say("span", "ask.source", { source, row: `${row}` })])));
  return make("div", { class: "card" },
    say("h3", "ask.earlier"),
    say("p", items.length ? "ask.oldAdvice" : "ask.noMatch", {}, { class: "soft" }),
    make("ul", { class: "matches" }, items));
}

export const askPanel = (service) => questionBox("/v1/questions", service.questions.has_answers);
