// Grouped or stacked bars.

import { footnote } from "../page/notices.js";
import { number, shortened } from "../page/text.js";
import { FAILED, FAILED_MARKER, MOST_BAR_SERIES, barStyle, legend } from "./legend.js";
import { IN_FULL, axis, inert, plot, tooltip } from "./plot.js";

/** In a window up to this width, names do not fit under upright bars. */
export const NARROW = 700;

const MOST_UPRIGHT = 500;
const MOST_LYING = 60;
const LETTER_WIDTH = 7;

/**
 * A series is `{ name, points }`, with a point or nothing for each of the `categories`.
 * A point is `{ value, error, isFailed, tip }`. Bars lie on their side unless `isUpright`.
 */
export function bars(chart) {
  const { label, isStacked, isUpright } = chart;
  const categories = chart.categories.slice(0, isUpright ? MOST_UPRIGHT : MOST_LYING);
  const series = chart.series
    .slice(0, MOST_BAR_SERIES)
    .map(({ name, points }, index) => ({
      name,
      points: categories.map((_, place) => ({ value: null, tip: [], ...points[place] })),
      ...barStyle(index),
    }));
  const band = 14 + 14 * (isStacked ? 1 : series.length);
  const element = plot({
    label,
    height: isUpright
      ? 340
      : 70 + Math.max(band, categories.length < 5 ? 44 : 0) * categories.length,
    figure: (width) => ({
      data: series.flatMap((each, index) => traces(each, String(index), chart)),
      layout: layout({ ...chart, categories }, series.length, width),
    }),
  });
  const cuts = [
    [categories, chart.categories, series.length > 1 ? "groups" : "bars"],
    [series, chart.series, "series"],
  ].filter(([drawn, all]) => drawn.length < all.length);
  return [
    legend(
      element,
      series,
      series.some(({ points }) => points.some((p) => p.isFailed)) ? [FAILED] : [],
    ),
    element,
    cuts.map(([drawn, all, noun]) =>
      footnote(
        `Only the first ${drawn.length} of ${number(all.length)} ${noun} are drawn. Filter to see others.`,
      ),
    ),
  ];
}

/** An axis of names by position, so that plotly neither merges two nor takes one for a date. */
export function categoryAxis(title, names, letters, step = 1) {
  const labels = names.some((name) => name.length > letters) ? withoutSharedParts(names) : names;
  const tickvals = [...names.keys()].filter((place) => place % step === 0);
  // Two names that read the same would pass for one, so the cut goes where it merges the fewest.
  const [ticktext] = [0.5, 0.15, 0.85]
    .map((tail) => tickvals.map((place) => inert(shortened(labels[place], letters, tail))))
    .sort((a, b) => new Set(b).size - new Set(a).size);
  return axis(title, { tickvals, ticktext, showgrid: false, zeroline: false });
}

/** An axis of names that reads downward, and leaves over half of `width` to the data. */
export function namesDown(title, names, width) {
  const letters = Math.floor((width * 0.44) / LETTER_WIDTH);
  return { ...categoryAxis(title, names, letters), range: [names.length - 0.5, -0.5] };
}

// Long names mostly differ in a few arguments, which a plain cut would hide.
function withoutSharedParts(names) {
  const split = names.map((name) => name.split("/"));
  const shared = new Set(split[0].filter((part) => split.every((parts) => parts.includes(part))));
  const brief = (parts) =>
    parts
      .map((part) => (shared.has(part) ? "…" : part))
      .join("/")
      .replace(/…(\/…)+/g, "…");
  const labels = split.map(brief);
  return names.length > 1 && new Set(labels).size === names.length ? labels : names;
}

function traces({ points, color, isHatched }, group, { isUpright, isStacked }) {
  const [along, up] = isUpright ? ["x", "y"] : ["y", "x"];
  const both = {
    [along]: [...points.keys()],
    orientation: isUpright ? "v" : "h",
    legendgroup: group,
    offsetgroup: isStacked ? "stack" : group,
    hovertext: points.map(({ tip }) => tooltip(...tip)),
    cliponaxis: false,
  };
  const errors = points.map(({ error }) => error ?? null);
  const hasErrors = errors.some((error) => error !== null);
  const isLabelled = !isUpright && !isStacked && !hasErrors;
  const bar = {
    ...both,
    type: "bar",
    [up]: points.map(({ value }) => value),
    [`error_${up}`]: {
      array: errors,
      visible: hasErrors,
      color: "var(--text)",
      thickness: 1.2,
      width: 3,
    },
    marker: { color, cornerradius: isStacked ? 0 : 2, pattern: { shape: isHatched ? "/" : "" } },
    text: points.map(({ value }) => (isLabelled && value !== null ? ` ${number(value)}` : "")),
    textposition: "outside",
    textfont: { size: 11, color: "var(--muted)" },
    constraintext: "none",
  };
  if (!points.some(({ isFailed }) => isFailed)) return [bar];
  const crosses = points.map(({ isFailed }) => (isFailed ? 0 : null));
  return [bar, { ...both, type: "scatter", mode: "markers", [up]: crosses, marker: FAILED_MARKER }];
}

function layout(
  { categories, categoryTitle = "", valueTitle, isUpright, isStacked },
  count,
  width,
) {
  const values = axis(valueTitle, { rangemode: "tozero", tickformat: IN_FULL });
  const step = Math.ceil(categories.length / (width / 22));
  const across = {
    ...categoryAxis(categoryTitle, categories, 28, step),
    range: [-0.5, categories.length - 0.5],
    // plotly would drop a slanted name that reaches past the edge.
    ticklabeloverflow: "allow",
    autotickangles: [0, -30, -90],
  };
  // A few upright bars would otherwise be as wide as the page.
  const filled = (56 * categories.length * (isStacked ? 1 : count)) / width;
  return {
    barmode: isStacked ? "relative" : "group",
    scattermode: "group",
    bargap: isUpright ? Math.max(0.25, 1 - filled) : 0.3,
    margin: { t: 8, r: isUpright ? 16 : 48, b: 8, l: 8 },
    xaxis: isUpright ? across : values,
    yaxis: isUpright ? values : namesDown(categoryTitle, categories, width),
  };
}
