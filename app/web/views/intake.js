// The ways in which a file gets here: chosen, dropped or pasted.

import { field } from "../page/controls.js";
import { h } from "../page/dom.js";
import { failure } from "../page/notices.js";

let listening = new AbortController();

export function dropZone(onFile) {
  const chooser = h("input", {
    type: "file",
    hidden: true,
    onchange: () => chooser.files[0] && onFile(chooser.files[0]),
  });
  const text = h("textarea", { rows: 3, class: "code", required: true, spellcheck: "false" });
  const onsubmit = (event) => {
    event.preventDefault();
    onFile(pasted(text.value));
  };
  return h(
    "section",
    { class: "card", "aria-label": "Open a file" },
    h(
      "div",
      { class: "drop" },
      h("h2", "Drop a file here"),
      h("p", { class: "muted" }, "Plain or gzipped. Nothing is stored unless you keep it."),
      h(
        "button",
        { type: "button", class: "primary", onclick: () => chooser.click() },
        "Choose a file",
      ),
      chooser,
    ),
    h(
      "form",
      { class: "row fill", onsubmit },
      field("Or paste its text", text),
      h("button", "Read it"),
    ),
  );
}

/** While `view` is on the page, a drop or a paste anywhere gives a file. */
export function takeFilesFromPage(view, onFile) {
  listening.abort();
  listening = new AbortController();
  const on = (type, listener) =>
    addEventListener(type, (event) => view.isConnected && listener(event), {
      signal: listening.signal,
    });
  const take = (event, files) => {
    event.preventDefault();
    if (files.length === 1) return onFile(files[0]);
    view.querySelector(":scope > [role=alert]")?.remove();
    view.prepend(failure(new Error(`These are ${files.length} files. Open one at a time.`)));
  };
  on("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    view.classList.add("dragging");
  });
  on("dragleave", () => view.classList.remove("dragging"));
  on("drop", (event) => {
    view.classList.remove("dragging");
    if (event.dataTransfer.files.length) take(event, event.dataTransfer.files);
  });
  on("paste", (event) => {
    const { files } = event.clipboardData;
    const text = event.clipboardData.getData("text");
    if (files.length) take(event, files);
    else if (text.trim() && !event.target.closest?.("input, textarea")) take(event, [pasted(text)]);
  });
}

function pasted(text) {
  return new File([text], "pasted.txt");
}
