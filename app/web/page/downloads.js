// Download buttons. A plain link could not carry the token.

import { h } from "./dom.js";
import { attempt } from "./slot.js";

const FORMATS = [
  ["CSV", { format: "csv" }],
  ["JSON", { format: "json" }],
  ["Excel", { format: "xlsx" }],
  ["Parquet", { format: "parquet" }],
  ["Markdown", { format: "markdown" }],
];

/** A button for each format. `fetchFile` takes its table options and gives the response. */
export function downloads(fetchFile, more = []) {
  const outcome = h("div", { class: "outcome" });
  const button = ([label, options]) => {
    const onclick = attempt(outcome, async () => {
      // While another filter is loading, these buttons are still those of the old one.
      if (!outcome.closest(".slot[aria-busy]")) await save(await fetchFile(options));
    });
    return h("button", { type: "button", name: `download ${label}`, onclick }, label);
  };
  return h(
    "div",
    { class: "row downloads", role: "group", "aria-label": "Download" },
    h("span", { class: "muted" }, "Download"),
    h("div", { class: "segments" }, [...FORMATS, ...more].map(button)),
    outcome,
  );
}

export async function save(response) {
  const disposition = response.headers.get("Content-Disposition");
  const name = /filename\*=UTF-8''(.+)/.exec(disposition) ?? /filename="(.+?)"/.exec(disposition);
  const url = URL.createObjectURL(await response.blob());
  h("a", { href: url, download: decodeURIComponent(name[1]) }).click();
  // The browser reads the file after the click has returned.
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
