// How series are told apart: by Okabe and Ito's colours, and by shape.

import { h } from "../page/dom.js";

const COLORS = 8;
const SHAPES = [
  ["circle", "●"],
  ["square", "■"],
  ["diamond", "◆"],
  ["triangle-up", "▲"],
  ["triangle-down", "▼"],
  ["star", "★"],
];
// Past these, two series would look the same.
export const MOST_LINES = 24;
export const MOST_BAR_SERIES = 2 * COLORS;

export function lineStyle(index) {
  const [symbol, sign] = SHAPES[index % SHAPES.length];
  return {
    color: color(index),
    symbol,
    sign,
    dash: ["solid", "dash", "dot"][Math.floor(index / COLORS)],
  };
}

export function barStyle(index) {
  const isHatched = index >= COLORS;
  return { color: color(index), isHatched, sign: isHatched ? "▨" : "■" };
}

/**
 * A button for each `{ name, color, sign }`, which hides the traces whose `legendgroup` is its
 * index. `keys` only explain a sign.
 */
export function legend(chart, series, keys = []) {
  const entry = ({ name, color, sign }) => [
    h("span", { class: "sign", style: { color }, "aria-hidden": "true" }, sign),
    name,
  ];
  const button = (each, index) => {
    const onclick = ({ currentTarget }) => {
      const isShown = currentTarget.ariaPressed !== "true";
      currentTarget.ariaPressed = String(isShown);
      chart.showSeries(String(index), isShown);
    };
    return h("button", { type: "button", "aria-pressed": "true", onclick }, entry(each));
  };
  const entries = [
    ...(series.some(({ name }) => name) ? series.map(button) : []),
    ...keys.map((key) => h("span", entry(key))),
  ];
  return entries.length > 0 && h("div", { class: "legend" }, entries);
}

export const FAILED = { name: "failed or skipped", color: "var(--bad)", sign: "✕" };
export const FAILED_MARKER = {
  symbol: "x-thin",
  size: 8,
  line: { width: 2.5, color: FAILED.color },
};

function color(index) {
  return `var(--series-${(index % COLORS) + 1})`;
}
