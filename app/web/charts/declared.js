// Draws a chart that a report declares as data, knowing nothing of its format.

import { number } from "../page/text.js";
import { NARROW, bars } from "./bars.js";
import { lines } from "./lines.js";
import { IN_FULL, axis } from "./plot.js";
import { grouped } from "./series.js";

const FEW = 4;

/** `chart` is one of a run document's `charts`, and `rows` are those of its table. */
export function declaredChart(chart, rows) {
  const groups = grouped(rows, (row) => (chart.split_by ? row[chart.split_by] : null));
  const series = groups.flatMap((own) =>
    chart.y.map((column) => {
      const name = seriesName(chart, own[0], column, groups.length);
      const point = (row) => ({
        x: row[chart.x],
        value: row[column],
        tip: [
          name,
          `${chart.x_title}: ${row[chart.x]}`,
          row[column] !== null && `${chart.y_title}: ${number(Number(row[column]))}`,
        ],
      });
      return { name, points: own.map(point) };
    }),
  );
  if (chart.kind === "lines") {
    const layout = () => ({
      xaxis: axis(chart.x_title, { tickformat: IN_FULL }),
      yaxis: axis(chart.y_title, { tickformat: IN_FULL, rangemode: "tozero" }),
    });
    return lines({ label: chart.title, series, layout });
  }
  const places = [...new Set(rows.map((row) => row[chart.x]))];
  const isSequence = places.length > FEW && places.every((place) => typeof place === "number");
  return bars({
    label: chart.title,
    categories: places.map((place) => String(place ?? "")),
    series: series.map(({ name, points }) => {
      const byPlace = new Map(points.map((point) => [point.x, point]));
      return { name, points: places.map((place) => byPlace.get(place)) };
    }),
    categoryTitle: chart.x_title,
    valueTitle: chart.y_title,
    isStacked: chart.kind === "stacked-bars",
    isUpright: isSequence || (series.length > FEW && innerWidth > NARROW),
  });
}

function seriesName(chart, row, column, groupCount) {
  const value = chart.split_by ? row[chart.split_by] : null;
  const group =
    typeof value === "number"
      ? `${chart.split_by} ${value}`
      : (value ?? (groupCount > 1 && "(none)"));
  return [group, chart.y.length > 1 && column].filter(Boolean).join(" · ");
}
