// A box to try a name pattern and see its columns.

import { change } from "../page/address.js";
import { card, field } from "../page/controls.js";
import { h } from "../page/dom.js";
import { grid } from "../page/grid.js";
import { warnings } from "../page/notices.js";
import { attempt } from "../page/slot.js";
import { counted } from "../page/text.js";
import { RESULTS, withExactKeys } from "./columns.js";

const SAMPLE_ROWS = 6;

/** `inUse` are the patterns that the view applies. */
export function patternCard(source, inUse) {
  const placeholder = String.raw`(?P<algorithm>\w+)/(?P<size>\d+)`;
  const box = h("input", {
    name: "pattern",
    class: "code",
    required: true,
    spellcheck: "false",
    placeholder,
    value: inUse[0],
  });
  const outcome = h("div", { class: "outcome stack" });
  const onsubmit = attempt(outcome, async () =>
    outcome.append(...(await trial(source, box.value))),
  );
  return card(
    {
      title: "Try a name pattern",
      note: "Each named group of a regular expression becomes a column.",
    },
    h(
      "form",
      { class: "row fill", onsubmit },
      field("Pattern", box),
      h("button", "Try"),
      inUse.length > 0 && useButton("Stop using it", null),
    ),
    outcome,
  );
}

async function trial(source, pattern) {
  const page = await source.page({
    table: RESULTS,
    rows: "summary",
    pattern,
    where: `name~${pattern}`,
    limit: SAMPLE_ROWS,
  });
  const status = h("p", { role: "status" }, `It matches ${counted(page.total, "benchmark")}.`);
  if (!page.total) return [status];
  const columns = withExactKeys(page.columns).filter(
    ({ name, filled, isExact }) => filled && (isExact || name === "name"),
  );
  const notes = warnings(
    page.warnings.filter((warning) => !source.about.warnings.includes(warning)),
  );
  return [
    h("div", { class: "row between" }, status, useButton("Use it in this view", pattern)),
    notes ?? "",
    grid("Pattern", columns, page.rows),
  ];
}

// Another pattern gives other columns, so what named the old ones goes.
function useButton(label, pattern) {
  const onclick = () => change({ pattern, where: null, sort: null, x: null, page: null });
  return h("button", { type: "button", name: "pattern", onclick }, label);
}
