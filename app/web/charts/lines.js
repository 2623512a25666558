// Lines over a number or a time.

import { footnote } from "../page/notices.js";
import { number } from "../page/text.js";
import { FAILED, FAILED_MARKER, MOST_LINES, legend, lineStyle } from "./legend.js";
import { IN_FULL, axis, plot, tooltip } from "./plot.js";

const MOST_MARKERS = 150;
const EXCLUDED = { name: "excluded", color: "var(--muted)", sign: "○" };

/**
 * A series is `{ name, points }`, and a point `{ x, value, error, isFailed, isExcluded, tip, id }`.
 * An empty value is a gap. `layout(width)` gives the axes, and `onPoint` gets a point's `id`.
 */
export function lines({ label, series: all, layout, height = 360, onPoint }) {
  const series = all.slice(0, MOST_LINES).map((each, index) => ({ ...each, ...lineStyle(index) }));
  const has = (mark) => series.some(({ points }) => points.some((point) => point[mark]));
  // A failure has no value, so it stands on an axis of its own, at the chart's foot.
  const foot = has("isFailed") && {
    yaxis2: { overlaying: "y", range: [0, 1], visible: false, fixedrange: true },
  };
  const element = plot({
    label,
    height,
    onPoint,
    figure: (width) => ({
      data: series.flatMap(traces),
      layout: {
        dragmode: matchMedia("(pointer: fine)").matches && "zoom",
        ...foot,
        ...layout(width),
      },
    }),
  });
  const keys = [has("isFailed") && FAILED, has("isExcluded") && EXCLUDED].filter(Boolean);
  return [
    legend(element, series, keys),
    element,
    series.length < all.length &&
      footnote(
        `Only the first ${series.length} of ${number(all.length)} lines are drawn. Filter to see others.`,
      ),
  ];
}

/** Logarithmic where the values span orders of magnitude, which its title then says. */
export function fittingAxis(title, values) {
  const given = values.filter((value) => value !== null);
  const [least, most] = [Math.min(...given), Math.max(...given)];
  if (!(least > 0 && most / least >= 30))
    return axis(title, { tickformat: IN_FULL, rangemode: "tozero" });
  const dtick = most / least < 500 ? "D2" : Math.ceil(Math.log10(most / least) / 8);
  return axis(`${title}, log scale`, {
    type: "log",
    dtick,
    tickformat: IN_FULL,
    minorloglabels: "complete",
  });
}

function traces({ points, color, symbol, dash }, index) {
  const trace = (chosen, more) => ({
    type: "scatter",
    mode: "markers",
    legendgroup: String(index),
    x: chosen.map(({ x }) => x),
    y: chosen.map(({ value }) => value),
    customdata: chosen.map(({ id }) => id),
    hovertext: chosen.map(({ tip }) => tooltip(...tip)),
    ...more,
  });
  const counted = points.filter(({ isExcluded }) => !isExcluded);
  const excluded = points.filter(({ isExcluded }) => isExcluded);
  const failed = points.filter(({ isFailed }) => isFailed);
  const errors = counted.map(({ error }) => error ?? null);
  // On a crowded line, only a point between two gaps needs a marker to be seen.
  const isAlone = (place) =>
    [place - 1, place + 1].every((each) => (counted[each]?.value ?? null) === null);
  const size = counted.map((_, place) =>
    counted.length <= MOST_MARKERS || isAlone(place) ? 6.5 : 0,
  );
  return [
    trace(counted, {
      mode: "lines+markers",
      line: { color, dash, width: 1.75 },
      marker: { color, symbol, size, opacity: 1, line: { width: 0 } },
      error_y: {
        array: errors,
        visible: errors.some((error) => error !== null),
        color,
        thickness: 1,
        width: 3,
      },
    }),
    trace(excluded, { marker: { color, symbol: "circle-open", size: 8 } }),
    trace(failed, { y: failed.map(() => 0.03), yaxis: "y2", marker: FAILED_MARKER }),
  ].filter(({ x }) => x.length);
}
