// What the columns of a `results` table are, and the order in which they are best read.

import { MEASURES, THROUGHPUT } from "../charts/measures.js";

export const RESULTS = "results";

const NO_COUNTERS = [
  "source",
  "spread",
  "count",
  "real_coefficient",
  "cpu_coefficient",
  "rms",
  "real_rms",
];
const TELLING = [
  "aggregate",
  "repetition_index",
  THROUGHPUT,
  "real_time",
  "cpu_time",
  "time_unit",
  "spread",
  "count",
];

/** Those that the names gave. */
export function keyNames(columns) {
  const names = columns.map(({ name }) => name);
  return names.slice(0, Math.max(names.indexOf("name"), 0));
}

/** Marks the keys for `grid`, which must not round them. */
export function withExactKeys(columns) {
  const keys = keyNames(columns);
  return columns.map((column) => ({ ...column, isExact: keys.includes(column.name) }));
}

/** The measures and user counters that have a value. */
export function measureNames(columns) {
  const filled = columns
    .filter((column) => column.filled && column.numeric)
    .map(({ name }) => name);
  const trailing = columns.slice(columns.findIndex(({ name }) => name === "benchmark"));
  const counters = trailing.map(({ name }) => name).filter((name) => !NO_COUNTERS.includes(name));
  return [...MEASURES.keys(), ...counters].filter((name) => filled.includes(name));
}

export function hasFailures(columns) {
  return columns.find(({ name }) => name === "status").choices.some((status) => status !== "ok");
}

/** What a row is comes first, and then its main numbers. */
export function readingOrder({ columns, total }) {
  const isSplit = columns.some(({ name, filled }) => name === "engine" && filled === total);
  const naming = isSplit ? keyNames(columns) : ["name"];
  const first = [
    hasFailures(columns) && "status",
    "source",
    ...naming,
    ...TELLING,
    ...measureNames(columns).filter((name) => !name.endsWith("_time_ns")),
  ];
  const rank = ({ name }) => (first.includes(name) ? first.indexOf(name) : first.length);
  return withExactKeys(columns).toSorted((a, b) => rank(a) - rank(b));
}
