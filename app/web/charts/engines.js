// The charts of random-number benchmarks.

import { change } from "../page/address.js";
import { card, choice } from "../page/controls.js";
import { NARROW, bars } from "./bars.js";
import { distributionName, heatMap, variants } from "./heat-map.js";
import { pointNote, resultPoint, scale, statisticNote } from "./measures.js";
import { cells, grouped, named, withNamesake } from "./series.js";

const MOST_CHOICES = 100;
const SIDES = {
  distribution: { of: distributionName, across: (row) => row.engine, title: "Engine" },
  engine: { of: (row) => row.engine, across: distributionName, title: "Distribution" },
};

/** `slice` is `distribution:NAME` or `engine:NAME`: what the bars are about. */
export function engineCharts(summary, keys, measure, slice, tools) {
  const rows = summary.map(withNamesake);
  const values = rows.map((row) => row[measure]);
  const title = `${scale(measure, values).title} by engine and distribution`;
  return [
    card({ title, note: statisticNote(rows), tools }, heatMap(rows, keys, measure)),
    barCard(rows, keys, measure, slice),
  ];
}

// With hardly any engines to set side by side, one engine's distributions say more.
function usualSlice(slices) {
  const engines = slices.filter(({ side }) => side === SIDES.engine);
  return engines.length < 3 && slices.length > 2 * engines.length ? engines[0] : slices[0];
}

function barCard(rows, keys, measure, slice) {
  const slices = Object.entries(SIDES).flatMap(([kind, side]) =>
    [...new Set(rows.map(side.of))]
      .slice(0, MOST_CHOICES)
      .map((name) => ({ id: `${kind}:${name}`, name, side })),
  );
  const { id, name, side } = slices.find((each) => each.id === slice) ?? usualSlice(slices);
  const own = rows.filter((row) => side.of(row) === name);
  const units = scale(
    measure,
    own.map((row) => row[measure]),
  );
  const categories = [...new Set(own.map(side.across))];
  const apart = [...new Set(["mode", ...variants(rows, keys)])];
  const series = grouped(own, cells(apart)).map((of) => {
    const points = new Map(of.map((row) => [side.across(row), resultPoint(row, measure, units)]));
    return { name: named(of[0], apart), points: categories.map((each) => points.get(each)) };
  });
  const title = `${name}, by ${side.title.toLowerCase()}`;
  const options = slices.map((each) => [each.id, each.id.replace(":", " ")]);
  return card(
    {
      title,
      note: pointNote(own),
      tools: choice("Bars of", options, id, (value) => change({ bars: value })),
    },
    bars({
      label: title,
      categories,
      series,
      valueTitle: units.title,
      isUpright: innerWidth > NARROW,
    }),
  );
}
