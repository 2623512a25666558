// The changes between two runs, each with its interval.

import { footnote } from "../page/notices.js";
import { number, signedPercent } from "../page/text.js";
import { namesDown } from "./bars.js";
import { legend } from "./legend.js";
import { MEASURES, measureTitle, quantity } from "./measures.js";
import { axis, plot, tooltip } from "./plot.js";

const [FEWEST_ROWS, MOST_ROWS] = [10, 30];
const VERDICTS = [
  { name: "regressed", color: "var(--worse)", symbol: "square", sign: "■" },
  { name: "inconclusive", color: "var(--muted)", symbol: "diamond-open", sign: "◇" },
  { name: "improved", color: "var(--good)", symbol: "triangle-up", sign: "▲" },
  { name: "unchanged", color: "var(--muted)", symbol: "circle", sign: "●" },
];

export function interval({ change_low: low, change_high: high }) {
  return low === null || high === null ? "" : `${signedPercent(low)} to ${signedPercent(high)}`;
}

/** `rows` have a change in one measure, and the worst comes first. */
export function intervals(rows) {
  const { measure } = rows[0];
  const isNews = (row) => row.verdict === "regressed" || row.verdict === "improved";
  const moved = rows.filter((row) => row.verdict !== "unchanged").length;
  const room = Math.min(Math.max(moved, FEWEST_ROWS), MOST_ROWS);
  const chosen = new Set(
    [...rows.filter(isNews), ...rows.filter((row) => !isNews(row))].slice(0, room),
  );
  const drawn = rows.filter((row) => chosen.has(row));
  const series = VERDICTS.filter(({ name }) => drawn.some((row) => row.verdict === name));
  const better = MEASURES.has(measure)
    ? `; ${MEASURES.get(measure).isTime ? "lower" : "higher"} is better`
    : "";
  const title = `${measureTitle(measure)} change (%)`;
  const figure = (width) => ({
    data: series.map((style, index) => trace(drawn, style, String(index))),
    layout: {
      xaxis: axis(width > 600 ? title + better : title, {
        tickformat: "~r",
        ticksuffix: "%",
        rangemode: "tozero",
        zerolinecolor: "var(--muted)",
      }),
      yaxis: {
        ...namesDown(
          "",
          drawn.map((row) => row.benchmark),
          width,
        ),
        showgrid: true,
      },
    },
  });
  const element = plot({ label: title, height: 80 + 24 * drawn.length, figure });
  return [
    legend(element, series),
    element,
    drawn.length < rows.length &&
      footnote(`${drawn.length} of ${number(rows.length)} are drawn. The table has all.`),
  ];
}

function trace(drawn, { name, color, symbol }, legendgroup) {
  const own = drawn.filter((row) => row.verdict === name);
  const reach = (end) =>
    own.map((row) => (row[end] === null ? null : Math.abs(row[end] - row.change) * 100));
  const tip = (row) =>
    tooltip(
      row.benchmark,
      `${quantity(row.measure, row.base_median)} → ${quantity(row.measure, row.new_median)}`,
      [signedPercent(row.change), interval(row), row.verdict].filter(Boolean).join(", "),
      row.reason,
    );
  return {
    type: "scatter",
    mode: "markers",
    legendgroup,
    x: own.map((row) => row.change * 100),
    y: own.map((row) => drawn.indexOf(row)),
    error_x: {
      array: reach("change_high"),
      arrayminus: reach("change_low"),
      color,
      thickness: 1.5,
      width: 3,
    },
    marker: { color, symbol, size: 9 },
    hovertext: own.map(tip),
  };
}
