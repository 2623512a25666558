// What the reader should know: errors, warnings, states and emptiness.

import { h } from "./dom.js";
import { counted } from "./text.js";

// Each state has a sign as well as a colour.
const STATES = {
  bad: ["✕", "error", "failed"],
  worse: ["!", "regressed"],
  doubtful: ["?", "undecided", "inconclusive"],
  absent: ["–", "skipped", "removed", "cancelled", "excluded"],
  good: ["✓", "passed", "improved", "done"],
};

export function failure(error) {
  return h("p", { class: "notice bad", role: "alert" }, error.message);
}

export function warnings(texts) {
  if (!texts.length) return null;
  return h(
    "section",
    { class: "notice doubtful", "aria-label": "Warnings" },
    h("strong", texts.length === 1 ? "Warning" : counted(texts.length, "warning")),
    h(
      "ul",
      { tabindex: texts.length > 5 && "0" },
      texts.map((text) => h("li", text)),
    ),
  );
}

export function footnote(...content) {
  return h("p", { class: "footnote" }, content);
}

export function empty(title, ...content) {
  return h(
    "div",
    { class: "empty" },
    h("strong", title),
    content.length > 0 && h("p", { class: "muted" }, content),
  );
}

export function pill(state) {
  const [tone, [sign]] = Object.entries(STATES).find(([, of]) => of.includes(state)) ?? ["", []];
  const mark = sign && h("span", { "aria-hidden": "true" }, sign);
  return h("span", { class: `pill ${tone}` }, mark, state);
}
