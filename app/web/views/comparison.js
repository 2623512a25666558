// The outcome of a comparison: its status, the changes, and what differs in context.

import { interval, intervals } from "../charts/intervals.js";
import { measureTitle, quantity } from "../charts/measures.js";
import { grouped } from "../charts/series.js";
import { change } from "../page/address.js";
import { oneOf, request } from "../page/api.js";
import { card, segments } from "../page/controls.js";
import { h } from "../page/dom.js";
import { downloads } from "../page/downloads.js";
import { PAGE_ROWS, grid, pager } from "../page/grid.js";
import { pill, warnings } from "../page/notices.js";
import { number, sentence, signedPercent } from "../page/text.js";
import { runLink } from "./runs.js";

/** Takes the comparison's tables `benchmarks`, `summary` and `context`. */
export function comparison([benchmarks, summary, context], options, { verdict, offset }) {
  const rows = benchmarks.rows.filter((row) => !verdict || row.verdict === verdict);
  // A rise means opposite things in a rate and in a time, so they share no axis.
  const byMeasure = grouped(
    rows.filter((row) => row.change !== null),
    (row) => row.measure,
  );
  const where = verdict && oneOf("verdict", [verdict]);
  const note = "The worst come first. A line is the 95% interval of the change.";
  return [
    status(summary.rows[0], benchmarks.rows, options, verdict),
    warnings(benchmarks.warnings),
    byMeasure.map((own) =>
      card(
        {
          title: `Changes in ${measureTitle(own[0].measure).replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase())}`,
          note,
        },
        intervals(own),
      ),
    ),
    contextCard(context.rows),
    card(
      {
        title: "Benchmarks",
        tools: downloads((format) => request("compare", { ...options, where, ...format })),
      },
      grid("Comparison", COLUMNS, rows.slice(offset, offset + PAGE_ROWS)),
      pager(offset, rows.length),
    ),
  ];
}

const median = (name, title) => ({
  name,
  title,
  numeric: true,
  cell: (row) => quantity(row.measure, row[name]),
});
const COLUMNS = [
  { name: "verdict", title: "Verdict", cell: (row) => pill(row.verdict) },
  { name: "benchmark", title: "Benchmark" },
  median("base_median", "Base"),
  median("new_median", "New"),
  {
    name: "change",
    title: "Change",
    numeric: true,
    cell: (row) => row.change !== null && signedPercent(row.change),
  },
  { name: "interval", title: "Interval", numeric: true, cell: interval },
  { name: "reason", title: "Reason", wraps: true },
];

function status(summary, rows, options, verdict) {
  const counts = [["", rows], ...Map.groupBy(rows, (row) => row.verdict)];
  const choices = counts.map(([name, own]) => [
    name,
    [name || "all", " ", h("small", number(own.length))],
  ]);
  const side = (ids) => ids.split(",").map((id, index) => [index > 0 && ", ", runLink(id)]);
  const speed =
    summary.speedup !== null &&
    ` Overall speed is ${summary.speedup.toFixed(3)}× the base's (geometric mean).`;
  return h(
    "section",
    { class: "card verdict", "aria-label": "Outcome" },
    h(
      "div",
      h("h2", pill(summary.status), " ", sentence(summary.reason)),
      h("p", { class: "muted" }, side(options.new), " against ", side(options.base), ".", speed),
    ),
    segments("Verdict", choices, verdict ?? "", (each) =>
      change({ verdict: each || null, page: null }),
    ),
  );
}

function contextCard(rows) {
  const columns = [
    { name: "key", title: "Key" },
    { name: "base", title: "Base", wraps: true },
    { name: "new", title: "New", wraps: true },
    {
      name: "important",
      title: "Note",
      cell: (row) => row.important && h("span", { class: "pill doubtful" }, "can change results"),
    },
  ];
  const note = !rows.length && "Nothing, apart from the date and the load.";
  return card(
    { title: "What differs in context", note },
    rows.length > 0 && grid("Context", columns, rows),
  );
}
