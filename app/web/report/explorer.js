// A report, stored or not: what went wrong, its charts, its tables and its context.

import { change } from "../page/address.js";
import { segments } from "../page/controls.js";
import { h } from "../page/dom.js";
import { pageOffset } from "../page/grid.js";
import { warnings } from "../page/notices.js";
import { slot } from "../page/slot.js";
import { number } from "../page/text.js";
import { declaredCharts, resultCharts } from "./charts.js";
import { RESULTS } from "./columns.js";
import { contextCard } from "./context.js";
import { failuresCard } from "./failures.js";
import { conditions, filterBar } from "./filter.js";
import { patternCard } from "./pattern.js";
import { tableCard } from "./table.js";

// These name the columns of one table.
const FORGOTTEN = { where: null, search: null, sort: null, page: null, rows: null };

/** Gives `{ element, update(query) }` for a source of `sources.js`. */
export function explorer(source) {
  const { about } = source;
  const hasResults = about.tables.some(({ name }) => name === RESULTS);
  const [failures, tables, filters, charts, rows, pattern] = [
    "",
    "",
    "toolbar",
    "stack",
    "",
    "",
  ].map((kind) => slot(kind));
  const element = h(
    "div",
    { class: "stack" },
    warnings(about.warnings),
    hasResults && failures,
    about.tables.length > 1 && tables,
    filters,
    charts,
    rows,
    h("div", { class: "pair" }, contextCard(about), hasResults && pattern),
  );

  function update(query) {
    const table = query.get("table") ?? about.tables[0].name;
    const whole = { table, pattern: query.getAll("pattern") };
    const filter = { where: query.getAll("where"), search: query.get("search") ?? "" };
    const filtered = async () => ({
      ...whole,
      where: conditions(filter, (await source.page(whole)).columns),
    });
    const drawing = { value: query.get("value"), x: query.get("x"), bars: query.get("bars") };
    const listing = { rows: query.get("rows"), sort: query.get("sort"), offset: pageOffset(query) };

    if (hasResults) {
      failures.show(null, () => failuresCard(source));
      pattern.show(whole.pattern, () => patternCard(source, whole.pattern));
    }
    tables.show(table, () => tablePicker(about.tables, table));
    filters.show([whole, filter], async () => filterBar(filter, await source.page(whole), table));
    charts.show([whole, filter, drawing], async () => {
      const options = await filtered();
      const isResults = table === RESULTS || (hasResults && !about.charts.length);
      if (!isResults) return declaredCharts(source, options);
      return resultCharts(
        source,
        table === RESULTS ? options : { ...whole, table: RESULTS },
        drawing,
      );
    });
    rows.show([whole, filter, listing], async () =>
      tableCard(source, { ...(await filtered()), ...listing }),
    );
  }
  return { element, update };
}

function tablePicker(tables, chosen) {
  const options = tables.map(({ name, rows }) => [name, [name, " ", h("small", number(rows))]]);
  return segments("Table", options, chosen, (table) => change({ ...FORGOTTEN, table }));
}
