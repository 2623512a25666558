// Engines by distributions. It is a table, so that it can be read by keyboard and aloud.

import { h } from "../page/dom.js";
import { footnote } from "../page/notices.js";
import { number } from "../page/text.js";
import { reading, scale } from "./measures.js";
import { NAMESAKE, cells, grouped, named, varying } from "./series.js";

const PLACED = ["engine", "distribution", "lambda"];
const PANELS = ["source", "api", "mode"];
const RAMP_STEPS = 4;
const MOST = { panels: 8, rows: 120, columns: 40 };
const BRIEF = new Intl.NumberFormat("en-US", {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
});

export function distributionName(row) {
  return (row.lambda ?? null) === null ? row.distribution : `${row.distribution} λ=${row.lambda}`;
}

/**
 * The columns besides engine, distribution and lambda that it takes to give each of the summary
 * rows a place of its own. `keys` are the columns that the names gave.
 */
export function variants(rows, keys) {
  const others = [...new Set([...PANELS, ...keys, "threads", NAMESAKE])].filter(
    (each) => !PLACED.includes(each),
  );
  const found = varying(rows, others);
  const isEnough = grouped(rows, cells([...PLACED, ...found])).length === rows.length;
  return isEnough ? found : [...found, "benchmark"];
}

/** One panel for each mode, on one colour scale. */
export function heatMap(rows, keys, measure) {
  const values = rows.map((row) => row[measure]).filter((value) => value !== null);
  const units = scale(measure, values);
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const cell = (row) => {
    if (!row) return h("td", { class: "none" });
    const title = `${row.benchmark}\n${reading(row, measure)}`;
    if (row.status !== "ok") {
      return h("td", { class: "failed", title }, row.status === "error" ? "failed" : row.status);
    }
    if (row[measure] === null) return h("td", { class: "none", title }, "no value");
    const level = (row[measure] - least) / (most - least || 1);
    return h("td", { title, style: shade(level) }, BRIEF.format(units.of(row[measure])));
  };
  const down = ["engine", ...variants(rows, keys).filter((each) => !PANELS.includes(each))];
  const panels = grouped(rows, cells(PANELS));
  const columns = [...new Set(rows.map(distributionName))];
  const drawn = panels
    .slice(0, MOST.panels)
    .map((own) => panel(own, down, columns.slice(0, MOST.columns), cell));
  const isCut =
    panels.length > MOST.panels ||
    columns.length > MOST.columns ||
    panels.some((own) => grouped(own, cells(down)).length > MOST.rows);
  return [
    h("div", { class: "panels" }, drawn),
    h(
      "div",
      { class: "ramp" },
      h("strong", units.title),
      BRIEF.format(units.of(least)),
      h("span", { "aria-hidden": "true" }),
      BRIEF.format(units.of(most)),
    ),
    isCut &&
      footnote(
        `Not all of the ${number(rows.length)} benchmarks fit the map. Filter to see others.`,
      ),
  ];
}

function panel(rows, down, columns, cell) {
  const line = (own) => {
    const byColumn = new Map(own.map((row) => [distributionName(row), row]));
    return h(
      "tr",
      h("th", { scope: "row" }, named(own[0], down)),
      columns.map((name) => cell(byColumn.get(name))),
    );
  };
  const title = named(rows[0], PANELS);
  return h(
    "div",
    { class: "scroller", role: "region", "aria-label": `Heat map ${title}`, tabindex: "0" },
    h(
      "table",
      { class: "heat" },
      h("caption", title),
      h(
        "thead",
        h(
          "tr",
          h("td"),
          columns.map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      h("tbody", grouped(rows, cells(down)).slice(0, MOST.rows).map(line)),
    ),
  );
}

function shade(level) {
  const step = Math.min(Math.floor(level * RAMP_STEPS), RAMP_STEPS - 1);
  const share = (level * RAMP_STEPS - step) * 100;
  return {
    background: `color-mix(in oklab, var(--ramp-${step}), var(--ramp-${step + 1}) ${share.toFixed(1)}%)`,
    color: level < 0.62 ? "var(--on-ramp-low)" : "var(--on-ramp-high)",
  };
}
