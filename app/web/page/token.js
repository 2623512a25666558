// The token: asked for once, and kept for this tab unless the user wants more.

import { field } from "./controls.js";
import { h } from "./dom.js";
import { sentence } from "./text.js";

const KEY = "benchtable.token";
let asking = null;

export function currentToken() {
  return sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
}

export function useToken(token, isRemembered = localStorage.getItem(KEY) !== null) {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
  if (token) (isRemembered ? localStorage : sessionStorage).setItem(KEY, token);
}

/** Whether the user answered. Requests that are refused together share one question. */
export function askForToken(reason) {
  asking ??= new Promise((resolve) => document.body.append(question(reason, resolve)));
  const dialog = document.querySelector("dialog");
  if (!dialog.open) dialog.showModal();
  return asking;
}

function question(reason, resolve) {
  const token = h("input", { type: "password", pattern: "\\s*[!-~]*\\s*", autocomplete: "off" });
  const remember = h("input", { type: "checkbox" });
  const finish = (isAnswered) => {
    asking = null;
    dialog.close();
    dialog.remove();
    resolve(isAnswered);
  };
  const onsubmit = (event) => {
    event.preventDefault();
    useToken(token.value.trim(), remember.checked);
    finish(true);
  };
  const dialog = h(
    "dialog",
    { "aria-labelledby": "token-title", oncancel: () => finish(false) },
    h(
      "form",
      { class: "stack", onsubmit },
      h("h2", { id: "token-title" }, "Enter a token"),
      h("p", { class: "muted" }, sentence(reason)),
      field("Token", token),
      h("label", { class: "check" }, remember, "Remember it in this browser"),
      h(
        "div",
        { class: "row end" },
        h("button", { type: "button", onclick: () => finish(false) }, "Cancel"),
        h("button", { class: "primary" }, "Use token"),
      ),
    ),
  );
  return dialog;
}
