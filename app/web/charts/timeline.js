// One benchmark over its runs: a line per series, with the steps marked.

import { href } from "../page/address.js";
import { moment, shortCommit, signedPercent } from "../page/text.js";
import { categoryAxis } from "./bars.js";
import { lines } from "./lines.js";
import { MEASURES, lackingNote, reading, scale } from "./measures.js";
import { IN_FULL, axis, inert } from "./plot.js";
import { cells, grouped, named, varying } from "./series.js";

export const SERIES = ["project", "suite", "machine", "branch", "settings"];

const STEP_COLORS = { regressed: "var(--worse)", improved: "var(--good)" };
// On a tighter axis, plain noise would look like a change.
const LEAST_MARGIN = 0.06;
const HOUR_MS = 3_600_000;

/** `rows` are a history's, oldest first, and `steps` are rows of `changes`. */
export function timeline(rows, steps, { measure: wanted, byCommit }) {
  const measure = wanted ?? commonestMeasure(rows);
  const units = scale(
    measure,
    rows.map((row) => row[measure]),
  );
  // Times are comparable only at equal trials.
  const apart = varying(rows, [
    ...SERIES,
    "source",
    ...(MEASURES.get(measure)?.isTime ? ["trials"] : []),
  ]);
  const commits = [...new Set(rows.map(commitOf))];
  const place = (row) => (byCommit ? commits.indexOf(commitOf(row)) : row.time);
  const point = (row) => ({
    id: row.run_id,
    x: place(row),
    value: units.of(row[measure]),
    isFailed: row.status !== "ok",
    isExcluded: row.excluded,
    tip: [
      // A stored spread may be that of another measure.
      reading({ ...row, spread: null }, measure),
      `Run ${row.run_id}, ${moment(row.time)}`,
      row.commit && `Commit ${shortCommit(row.commit)}`,
      named(row, apart),
      row.excluded && "Excluded",
      row.baseline && "New baseline",
    ],
  });
  const series = grouped(rows, cells(apart)).map((own) => ({
    name: named(own[0], apart) || (apart.length ? `no ${apart.join(", ")}` : ""),
    points: own.map(point),
  }));
  const marks = steps
    .filter((step) => step.measure === measure)
    .map((step) => [
      step,
      rows.find((row) => row.run_id === step.run_id && row.settings === step.settings),
    ])
    .filter(([, row]) => row && row[measure] !== null)
    .map(([step, row]) => stepMark(step, place(row), units.of(step.before)));
  const layout = (width) => ({
    xaxis: byCommit
      ? categoryAxis(
          "Commit",
          commits.map(shortCommit),
          12,
          Math.ceil(commits.length / (width / 95)),
        )
      : axis("Time (UTC)", { type: "date", showgrid: false, range: aroundOneMoment(rows) }),
    yaxis: axis(units.title, {
      tickformat: IN_FULL,
      range: roomyRange(rows.map((row) => units.of(row[measure]))),
    }),
    annotations: marks.map(({ label }) => label),
    shapes: marks.map(({ shape }) => shape),
  });
  const onPoint = (id) => (location.hash = href(`/runs/${id}`));
  const label = `${units.title} of ${rows[0].benchmark}`;
  return [
    rows.some((row) => row[measure] !== null || row.status !== "ok") &&
      lines({ label, series, layout, height: 280, onPoint }),
    lackingNote(rows, measure, "run"),
  ];
}

// The step search chooses in the same way.
function commonestMeasure(rows) {
  const count = (measure) => rows.filter((row) => row[measure] > 0).length;
  return [...MEASURES.keys()].reduce((best, each) => (count(each) > count(best) ? each : best));
}

function commitOf(row) {
  return row.commit ?? `run ${row.run_id}`;
}

// The label stands at the old level, where the step has left room.
function stepMark(step, x, before) {
  const color = STEP_COLORS[step.verdict] ?? "var(--muted)";
  const line = { color, width: 1, dash: "dot" };
  return {
    shape: { type: "line", x0: x, x1: x, y0: 0, y1: 1, yref: "paper", layer: "below", line },
    label: {
      x,
      y: before,
      xanchor: "left",
      xshift: 3,
      showarrow: false,
      text: inert(`${signedPercent(step.change)} ${step.verdict}`),
      font: { size: 11, color, weight: 600 },
    },
  };
}

// plotly would spread a first run's axis over two milliseconds.
function aroundOneMoment(rows) {
  if (rows[0].time !== rows.at(-1).time) return undefined;
  const time = Date.parse(rows[0].time);
  return [time - HOUR_MS, time + HOUR_MS].map((each) => new Date(each).toISOString());
}

function roomyRange(values) {
  const given = values.filter((value) => value !== null).sort((a, b) => a - b);
  if (!given.length) return undefined;
  const [least, most] = [given[0], given.at(-1)];
  const margin = Math.max((most - least) * 0.2, Math.abs(most) * LEAST_MARGIN) || 1;
  return [least >= 0 ? Math.max(least - margin, 0) : least - margin, most + margin];
}
