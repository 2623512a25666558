// The history's step changes, as a table.

import { quantity } from "../charts/measures.js";
import { named } from "../charts/series.js";
import { SERIES } from "../charts/timeline.js";
import { change, href } from "../page/address.js";
import { card } from "../page/controls.js";
import { h } from "../page/dom.js";
import { PAGE_ROWS, grid, pager } from "../page/grid.js";
import { footnote, pill } from "../page/notices.js";
import { moment, shortCommit, signedPercent } from "../page/text.js";
import { runLink } from "./runs.js";

/** Regressions first, and the largest first among them. */
export function bySeverity(steps) {
  const isWorse = (step) => step.verdict === "regressed";
  const size = (step) => Math.abs(Math.log1p(step.change));
  return steps.toSorted((a, b) => isWorse(b) - isWorse(a) || size(b) - size(a));
}

/** `asked` has the run filters and the `value` with which the steps were found. */
export function stepsCard({ rows, warnings }, asked, offset) {
  // Even a lone step must say whose it is.
  const apart = SERIES.filter((name) => asked[name]?.filter(Boolean).length !== 1);
  const series = (step) => named(step, apart);
  const draw = (step) => {
    const onclick = () => {
      change({ benchmark: step.benchmark });
      scrollTo(0, 0);
    };
    return h(
      "button",
      { type: "button", class: "link", title: "Draw it", onclick },
      step.benchmark,
    );
  };
  const level = (name, title) => ({
    name,
    title,
    numeric: true,
    cell: (step) => quantity(step.measure, step[name]),
  });
  const comparison = (step) =>
    href("/compare", { base: step.previous_run_id, new: step.run_id, value: asked.value });
  const columns = [
    { name: "verdict", title: "Verdict", cell: (step) => pill(step.verdict) },
    { name: "benchmark", title: "Benchmark", cell: draw },
    ...(rows.some(series) ? [{ name: "series", title: "Series", wraps: true, cell: series }] : []),
    { name: "change", title: "Change", numeric: true, cell: (step) => signedPercent(step.change) },
    level("before", "Before"),
    level("after", "After"),
    { name: "time", title: "Since", cell: (step) => moment(step.time) },
    {
      name: "commit",
      title: "Commit",
      cell: (step) => step.commit && h("code", shortCommit(step.commit)),
    },
    {
      name: "run_id",
      title: "First run",
      cell: (step) => [runLink(step.run_id), " · ", h("a", { href: comparison(step) }, "compare")],
    },
  ];
  return card(
    {
      title: "Step changes",
      note: rows.length
        ? "Lasting changes of level, in any benchmark of these runs. The worst come first."
        : "None was found in these runs.",
    },
    rows.length > 0 && [
      grid("Step changes", columns, bySeverity(rows).slice(offset, offset + PAGE_ROWS)),
      pager(offset, rows.length),
    ],
    warnings.map((warning) => footnote(warning)),
  );
}
