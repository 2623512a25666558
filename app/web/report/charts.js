// Chooses and loads the charts of a report.

import { declaredChart } from "../charts/declared.js";
import { engineCharts } from "../charts/engines.js";
import { familyCharts, numericArguments } from "../charts/families.js";
import { THROUGHPUT, TIME, lackingNote, measureTitle } from "../charts/measures.js";
import { change } from "../page/address.js";
import { card, choice } from "../page/controls.js";
import { footnote } from "../page/notices.js";
import { number } from "../page/text.js";
import { keyNames, measureNames } from "./columns.js";

const MOST_BENCHMARKS = 3000;
const MOST_DECLARED_ROWS = 10_000;

/** The charts of the summary of `results`. `value`, `x` and `bars` are the user's choices. */
export async function resultCharts(source, options, { value, x, bars }) {
  const { columns } = await source.page({ table: options.table, pattern: options.pattern });
  const measures = measureNames(columns);
  if (!measures.length) return footnote("No benchmark has a value that could be drawn.");
  const measure = measures.includes(value) ? value : usualMeasure(columns, measures);
  const summary = await source.page({
    ...options,
    rows: "summary",
    value: measure,
    limit: MOST_BENCHMARKS,
  });
  const keys = keyNames(summary.columns);
  const isRandom = (row) => Boolean(row.engine && row.distribution);
  const [random, others] = [
    summary.rows.filter(isRandom),
    summary.rows.filter((row) => !isRandom(row)),
  ];
  const titled = measures.map((each) => [each, measureTitle(each)]);
  const measureChoice = choice("Value", titled, measure, (each) => change({ value: each }));
  const axes = numericArguments(others, keys);
  const axisChoice =
    axes.length > 1 &&
    choice("Against", [["", "What varies most"], ...axes], x ?? "", (each) =>
      change({ x: each || null }),
    );
  return [
    cutNote(summary, "benchmarks"),
    lackingNote(summary.rows, measure, "benchmark"),
    random.length > 0 && engineCharts(random, keys, measure, bars, measureChoice),
    others.length > 0 &&
      familyCharts(others, keys, measure, x, [axisChoice, !random.length && measureChoice]),
  ];
}

/** The charts that the report declares. */
export async function declaredCharts(source, options) {
  const draw = async (chart) => {
    // Another table's numbers mean something else, but what names a bar or a line does not.
    const isNaming = (condition) =>
      [chart.x, chart.split_by].includes(/^(.*?)\s*!?[=~]/.exec(condition)?.[1]);
    const where = options.where.filter((each) => chart.table === options.table || isNaming(each));
    const page = await source.page({ table: chart.table, where, limit: MOST_DECLARED_ROWS });
    const unused = options.where.filter((each) => !where.includes(each)).join(" or ");
    const caveat = unused && `, which is not filtered by ${unused}`;
    const note = `From the table ${chart.table}${caveat}.`;
    return (
      page.total > 0 &&
      card({ title: chart.title, note }, declaredChart(chart, page.rows), cutNote(page, "rows"))
    );
  };
  const cards = (await Promise.all(source.about.charts.map(draw))).filter(Boolean);
  return cards.length ? cards : footnote("There is nothing to draw.");
}

// Time, unless that would show no more benchmarks than throughput does.
function usualMeasure(columns, measures) {
  const filled = (wanted) => columns.find(({ name }) => name === wanted)?.filled ?? 0;
  const isThroughput = filled("engine") > 0 || filled(THROUGHPUT) >= filled(TIME);
  return [isThroughput && THROUGHPUT, TIME].find((each) => measures.includes(each)) ?? measures[0];
}

function cutNote({ rows, total }, noun) {
  const text = `Charts have only the first ${number(rows.length)} of ${number(total)} ${noun}. Filter to see others.`;
  return rows.length < total && footnote(text);
}
