// The columns of `results` that can be drawn, with their units.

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
