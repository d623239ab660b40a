// The page's language. An element names its phrase, so a switch also rewrites shown results.
import { MESSAGES } from "./messages.js";
import { PHRASES } from "./phrases.js";

const OTHER = { en: ["zh-Hans", "中文"], "zh-Hans": ["en", "English"] };
const root = document.documentElement;

function phrase(key, values = {}) {
  const text = PHRASES[key][root.lang === "en" ? 0 : 1];
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString("en"));
}

/** The service writes English, and names form fields as a program would. */
function reworded(message) {
  const lines = message.split("\n").map((line) => {
    const known = root.lang !== "en" && MESSAGES.find(([pattern]) => pattern.test(line));
    return known ? line.replace(...known) : line;
  });
  return lines.join("\n").replace(/\b([a-z]+_column|sheet(?==)|encoding(?==))(=?)/g, (all, name, equals) =>
    PHRASES[`field.${name}`] ? `“${phrase(`field.${name}`)}”${equals && " → "}` : all);
}

export function retell(element) {
  const { say, values, message, name } = element.dataset;
  if (say) element.textContent = phrase(say, JSON.parse(values ?? "{}"));
  if (message) element.textContent = reworded(message);
  if (name) element.setAttribute("aria-label", phrase(name));
  return element;
}

export function offerLanguages(toggle) {
  function speak(language) {
    root.lang = language;
    [toggle.lang, toggle.textContent] = OTHER[language];
    document.querySelectorAll("[data-say], [data-message], [data-name]").forEach(retell);
  }
  toggle.addEventListener("click", () => {
    localStorage.setItem("agritext.language", toggle.lang);
    speak(toggle.lang);
  });
  const chosen = localStorage.getItem("agritext.language") ?? navigator.language;
  speak(chosen.startsWith("zh") ? "zh-Hans" : "en");
}
