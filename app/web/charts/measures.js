// The columns of `results` that can be drawn, with their units.

import { footnote } from "../page/notices.js";
import { counted, number, percent } from "../page/text.js";

export const THROUGHPUT = "throughput_gigabytes_per_second";
export const TIME = "real_time_ns";

const TIME_UNITS = [
  ["ns", 1],
  ["µs", 1e3],
  ["ms", 1e6],
  ["s", 1e9],
];
const RATE_UNITS = [
  ["items/s", 1],
  ["k items/s", 1e3],
  ["M items/s", 1e6],
  ["G items/s", 1e9],
];
// In the order in which the comparison prefers them.
export const MEASURES = new Map([
  [THROUGHPUT, { title: "Throughput", units: [["GB/s", 1]] }],
  ["items_per_second", { title: "Item rate", units: RATE_UNITS }],
  [TIME, { title: "Real time", units: TIME_UNITS, isTime: true }],
  ["cpu_time_ns", { title: "CPU time", units: TIME_UNITS, isTime: true }],
]);

/** For a list in which no choice leaves it to the service. */
export const MEASURE_OPTIONS = [
  ["", "Automatic"],
  ...[...MEASURES].map(([column, { title }]) => [column, title]),
];

/** A user counter has no known unit. */
export function measureTitle(column) {
  return MEASURES.get(column)?.title ?? column;
}

/** One unit for all of `values`: the axis `title`, and `of`, which converts a value or null. */
export function scale(column, values) {
  const sizes = values
    .filter((value) => value !== null)
    .map(Math.abs)
    .sort((a, b) => a - b);
  const [unit, factor] = unitFor(column, sizes[sizes.length >> 1]);
  return {
    title: `${measureTitle(column)} (${unit || "user counter"})`,
    of: (value) => (value === null ? null : value / factor),
  };
}

/** A value in the unit that suits it. */
export function quantity(column, value) {
  if (value === null) return "";
  const [unit, factor] = unitFor(column, Math.abs(value));
  return `${number(value / factor)} ${unit}`.trim();
}

/** What a summary row says of a measure, in words. */
export function reading(row, column) {
  if (row.status !== "ok") {
    const state = row.status === "error" ? "failed" : row.status;
    return row.error_message ? `${state}: ${row.error_message}` : state;
  }
  if (row[column] === null) return "no value";
  const origin =
    row.aggregate &&
    (row.count ? `${row.aggregate} of ${counted(row.count, "repetition")}` : row.aggregate);
  const spread = typeof row.spread === "number" && `spread ${percent(row.spread)}`;
  return [quantity(column, row[column]), origin, spread].filter(Boolean).join(", ");
}

/** Which statistic the marks of these summary rows are. Empty for single measurements. */
export function statisticNote(rows) {
  const has = (statistic) => rows.some((row) => row.aggregate === statistic);
  const means = has("median") ? "Medians, or means where a tooltip says so." : "Means.";
  return has("mean") ? means : has("median") ? "Medians." : "";
}

/** Likewise, for a chart of `resultPoint`s. */
export function pointNote(rows) {
  const whiskers = " A whisker is the spread of the repetitions: about one standard deviation.";
  return statisticNote(rows) + (rows.some((row) => row.spread !== null) ? whiskers : "");
}

/** Says how many rows ran but lack the measure, since a chart can only leave them out. */
export function lackingNote(rows, column, noun) {
  const count = rows.filter((row) => row.status === "ok" && row[column] === null).length;
  return count > 0 && footnote(`${measureTitle(column)} is not given for ${counted(count, noun)}.`);
}

/** A summary row as a point of a bar or line chart. */
export function resultPoint(row, column, units) {
  const value = units.of(row[column]);
  return {
    value,
    error: value !== null && row.spread !== null ? Math.abs(value) * row.spread : null,
    isFailed: row.status !== "ok",
    tip: [row.benchmark, row.source, reading(row, column)],
  };
}

function unitFor(column, size) {
  const units = MEASURES.get(column)?.units ?? [["", 1]];
  return units.findLast(([, factor]) => factor <= size) ?? units[0];
}
