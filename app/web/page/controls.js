// Cards, headings and form controls.

import { h } from "./dom.js";

export function heading(title, subtitle, ...actions) {
  return h(
    "header",
    { class: "heading" },
    h("div", h("h1", title), subtitle && h("div", { class: "muted" }, subtitle)),
    h("div", { class: "row" }, actions),
  );
}

/** `note` explains the content, and `tools` stand beside the title. */
export function card({ title, note, tools, className = "" }, ...content) {
  return h(
    "section",
    { class: `card ${className}`, "aria-label": title },
    h(
      "header",
      h("div", h("h2", title), Boolean(note) && h("p", { class: "muted" }, note)),
      tools && h("div", { class: "row" }, tools),
    ),
    content,
  );
}

export function field(label, control) {
  control.ariaLabel ??= label;
  return h("label", { class: "field" }, h("span", label), control);
}

/** A labelled list. An option is a value or `[value, text]`. `chosen` is added if it is absent. */
export function choice(label, options, chosen, onChoose = () => {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  if (!pairs.some(([value]) => value === chosen)) pairs.push([chosen, chosen]);
  const select = h(
    "select",
    { name: label, onchange: () => onChoose(select.value) },
    pairs.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );
  return field(label, select);
}

/** Buttons of which one is pressed. An option is `[value, content]`. */
export function segments(label, options, chosen, onChoose) {
  const button = ([value, content]) => {
    const state = { name: `${label} ${value}`, "aria-pressed": String(value === chosen) };
    return h("button", { type: "button", onclick: () => onChoose(value), ...state }, content);
  };
  return h("div", { class: "segments", role: "group", "aria-label": label }, options.map(button));
}

/** A text box that gives its text on Enter, or when it is left. */
export function textBox(label, attributes, onEnter) {
  const onchange = (event) => onEnter(event.target.value.trim());
  return field(label, h("input", { name: label, spellcheck: "false", onchange, ...attributes }));
}

/** Names and values. One without a value is left out. */
export function facts(pairs, className = "facts") {
  const given = pairs.filter(([, value]) => value !== null && value !== undefined && value !== "");
  return h(
    "dl",
    { class: className },
    given.map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );
}
