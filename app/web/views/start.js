// Start: drop or paste a file, and see it at once.

import { href } from "../page/address.js";
import { apiUrl, json } from "../page/api.js";
import { card, heading } from "../page/controls.js";
import { h } from "../page/dom.js";
import { failure, footnote } from "../page/notices.js";
import { slot } from "../page/slot.js";
import { counted } from "../page/text.js";
import { explorer } from "../report/explorer.js";
import { fileSource } from "../report/sources.js";
import { dropZone, takeFilesFromPage } from "./intake.js";
import { keepForm } from "./keep.js";
import { runsGrid } from "./runs.js";

// The files that this tab was given, by the name that the address has for them.
const given = new Map();

export function startView() {
  const element = slot("stack");
  let opened = {};
  takeFilesFromPage(element, show);

  function update(query) {
    const key = query.get("file");
    if (opened.key !== key) opened = { key, file: key === null ? null : open(key) };
    const { file } = opened;
    element.show(key, () =>
      file
        ? file.then(
            (each) => each.content,
            (error) => welcome(failure(error)),
          )
        : welcome(null),
    );
    // A failure is already on the page.
    file?.then(
      (each) => each.update(query),
      () => {},
    );
  }
  return { title: "Start", element, update };
}

function show(file) {
  const key = Math.random().toString(36).slice(2, 10);
  given.set(key, file);
  location.hash = href("/", { file: key });
}

async function open(key) {
  const isExample = key === "example";
  const file = isExample
    ? new File([await (await fetch("web/example.json")).blob()], "example.json")
    : given.get(key);
  if (!file)
    throw new Error(
      "This file was never stored, so only the tab that opened it had it. Open it again, and keep it as a run to share it.",
    );
  const source = await fileSource(file);
  const { element, update } = explorer(source);
  const { format, tables } = source.about;
  const about = [
    format,
    counted(tables[0].rows, "row"),
    isExample && "synthetic timings",
    "not stored",
  ];
  const content = [
    heading(
      file.name,
      about.filter(Boolean).join(" · "),
      h("a", { class: "button", href: "#/" }, "Open another file"),
    ),
    keepForm(source, isExample ? "example" : ""),
    element,
  ];
  return { content, update };
}

function welcome(problem) {
  const recent = slot();
  recent.show(null, async () => {
    const { items } = await json("runs", { limit: 5 });
    return (
      items.length > 0 &&
      card({ title: "Latest runs", tools: h("a", { href: "#/runs" }, "All runs") }, runsGrid(items))
    );
  });
  const command = (comment, text) => [h("span", { class: "muted" }, `# ${comment}\n`), `${text}\n`];
  return [
    h(
      "header",
      { class: "hero" },
      h("h1", "Benchmark output in, clean tables out"),
      h(
        "p",
        { class: "muted" },
        "Google Benchmark, rocRAND and cuRAND results, or a performance report, as JSON, CSV or console text.",
      ),
    ),
    problem,
    h(
      "div",
      { class: "pair even" },
      dropZone(show),
      card(
        { title: "From the command line" },
        h(
          "pre",
          { tabindex: "0" },
          command("Write the results as JSON", "./my_benchmark --benchmark_out=results.json\n"),
          command(
            "Get them as CSV",
            `curl --data-binary @results.json \\\n  ${apiUrl("convert")}\n`,
          ),
          command(
            "Keep them as a run",
            `curl --data-binary @results.json \\\n  '${apiUrl("runs", { project: "demo" })}'`,
          ),
        ),
        h(
          "div",
          { class: "row" },
          h("a", { class: "button", href: href("/", { file: "example" }) }, "Open the example"),
          footnote("A small rocRAND-shaped run with synthetic timings."),
        ),
      ),
    ),
    recent,
  ];
}
