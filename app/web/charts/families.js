// The charts of any other suite: a line per family over a numeric argument, and bars for the rest.

import { card } from "../page/controls.js";
import { number } from "../page/text.js";
import { bars } from "./bars.js";
import { fittingAxis, lines } from "./lines.js";
import { measureTitle, pointNote, resultPoint, scale } from "./measures.js";
import { cells, grouped, named, varying } from "./series.js";

/** The columns that could be the x axis. `keys` are those that the names gave. */
export function numericArguments(rows, keys) {
  return [...keys, "threads"].filter((key) => distinctNumbers(rows, key) > 1);
}

/** A family is drawn over `wanted` if that varies in it, else over what varies most. */
export function familyCharts(rows, keys, measure, wanted, tools) {
  const candidates = numericArguments(rows, keys);
  const byArgument = new Map();
  for (const family of grouped(rows, (row) => row.family)) {
    const worth = (key) => (key === wanted ? Infinity : distinctNumbers(family, key));
    const usable = candidates.filter((key) => distinctNumbers(family, key) > 1);
    const [x] = usable.sort((a, b) => worth(b) - worth(a));
    const found = x === undefined ? [] : linesOf(family, keys, x);
    if (found.length) byArgument.set(x, [...(byArgument.get(x) ?? []), ...found]);
  }
  const onLines = new Set([...byArgument.values()].flat(2));
  const rest = rows.filter((row) => !onLines.has(row));
  const charts = [...byArgument].map(([x, found]) => lineChart(found, keys, x, measure));
  if (rest.length)
    charts.push(barChart(rest, measure, charts.length ? "the other benchmarks" : "each benchmark"));
  return charts.map(({ title, own, content }, index) =>
    card({ title, note: pointNote(own), tools: index === 0 && tools }, content),
  );
}

function distinctNumbers(rows, key) {
  return new Set(rows.map((row) => row[key]).filter((value) => typeof value === "number")).size;
}

function others(keys, x) {
  return [...keys, "threads", "source"].filter((key) => key !== x);
}

// What no column says, such as /real_time or a namesake's label, is still in the benchmark.
function outline(row) {
  return row.benchmark.replace(/\b\d+(\.\d+)?\b/g, "…");
}

function linesOf(family, keys, x) {
  const placed = family.filter((row) => typeof row[x] === "number");
  return grouped(placed, (row) => [cells(others(keys, x))(row), outline(row).replace(/\d+/g, "")])
    .filter((line) => line.length > 1 && distinctNumbers(line, x) === line.length)
    .map((line) => line.sort((a, b) => a[x] - b[x]));
}

function lineChart(found, keys, x, measure) {
  const own = found.flat();
  const units = scale(
    measure,
    own.map((row) => row[measure]),
  );
  const firsts = found.map(([first]) => first);
  const telling = [...new Set(["family", ...varying(firsts, others(keys, x))])];
  // Only some families may run on several threads.
  const nameOf = (row) => named({ ...row, threads: row.threads > 1 ? row.threads : null }, telling);
  const counts = Map.groupBy(firsts, nameOf);
  const series = found.map((line) => {
    const name = nameOf(line[0]);
    return {
      name:
        name && counts.get(name).length === 1
          ? name
          : nameOf({ ...line[0], family: outline(line[0]) }),
      points: line.map((row) => ({ x: row[x], ...resultPoint(row, measure, units) })),
    };
  });
  const places = [...new Set(own.map((row) => row[x]))].sort((a, b) => a - b);
  const layout = (width) => ({
    xaxis: { ...fittingAxis(x, places), rangemode: "normal", ...ticksAt(places, width) },
    yaxis: fittingAxis(
      units.title,
      own.map((row) => units.of(row[measure])),
    ),
  });
  const title = `${measureTitle(measure)} against ${x}`;
  return { title, own, content: lines({ label: title, series, layout }) };
}

// Sizes are mostly powers of two, which round ticks would miss.
function ticksAt(places, width) {
  if (!places.every((place) => Number.isInteger(Math.log2(place)))) return {};
  const step = Math.ceil(places.length / (width / 90));
  const tickvals = places.filter((_, index) => index % step === 0);
  return { tickmode: "array", tickvals, ticktext: tickvals.map(number) };
}

function barChart(own, measure, subject) {
  const units = scale(
    measure,
    own.map((row) => row[measure]),
  );
  // Failures are listed above the charts, and must not take the places of those that have a value.
  const ordered = own.toSorted((a, b) => (a[measure] === null) - (b[measure] === null));
  const categories = [...new Set(ordered.map((row) => row.benchmark))];
  const series = grouped(own, (row) => row.source).map((of) => {
    const points = new Map(of.map((row) => [row.benchmark, resultPoint(row, measure, units)]));
    return { name: of[0].source, points: categories.map((each) => points.get(each)) };
  });
  // The axis of a long chart is screens away from its first bars.
  const title = `${units.title} of ${subject}`;
  return {
    title,
    own,
    content: bars({ label: title, categories, series, valueTitle: units.title }),
  };
}
