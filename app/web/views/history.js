// History: chosen benchmarks over their runs, and the steps in all of them.

import { MEASURES, measureTitle } from "../charts/measures.js";
import { timeline } from "../charts/timeline.js";
import { change, href, picked } from "../page/address.js";
import { json, oneOf, request, table } from "../page/api.js";
import { card, choice, heading, segments } from "../page/controls.js";
import { h } from "../page/dom.js";
import { downloads } from "../page/downloads.js";
import { pageOffset } from "../page/grid.js";
import { empty, warnings } from "../page/notices.js";
import { RUN_FILTERS, runFilters } from "../page/run-filters.js";
import { slot } from "../page/slot.js";
import { MOST_BENCHMARKS, benchmarkPicker } from "./benchmark-picker.js";
import { noRuns } from "./runs.js";
import { bySeverity, stepsCard } from "./steps.js";

const USUAL_BENCHMARKS = 4;
const LASTS = ["30", "100", "300", "1000"];

export async function historyView() {
  const projects = (await json("projects")).items.filter(({ runs }) => runs);
  if (!projects.length)
    return {
      title: "History",
      element: h("div", { class: "stack" }, heading("History"), noRuns()),
    };
  const [latest] = (await json("runs", { limit: 1 })).items;
  const [controls, charts, steps] = [slot("toolbar"), slot("stack"), slot()];
  const listLink = h("a", { class: "button" }, "List these runs");
  const picker = benchmarkPicker();
  const element = h(
    "div",
    { class: "stack" },
    heading("History", "Each point is a run's median, and leads to that run.", listLink),
    controls,
    h("div", { class: "sidebar" }, picker.element, charts),
    steps,
  );
  let survey = {};

  function update(query) {
    const filters = withDefaults(picked(query, RUN_FILTERS), projects, latest);
    const runs = { ...filters, last: query.get("last") ?? LASTS[1] };
    const measure = MEASURES.has(query.get("value")) ? query.get("value") : null;
    const byCommit = query.get("x") === "commit";
    const key = JSON.stringify([runs, measure]);
    if (survey.key !== key) survey = { key, ...surveyed(runs, measure) };
    const { names, found, usual } = survey;
    const wanted = query.getAll("benchmark");
    const chosen = async () =>
      wanted.length ? wanted.filter(Boolean).slice(0, MOST_BENCHMARKS) : usual;

    listLink.href = href("/runs", filters);
    controls.show([key, byCommit], () => [
      runFilters(projects, filters, ["benchmark", "page"]),
      choice(
        "Runs",
        LASTS.map((each) => [each, `Last ${each}`]),
        runs.last,
        (last) => change({ last, page: null }),
      ),
      choice(
        "Value",
        [["", "Automatic"], ...[...MEASURES.keys()].map((each) => [each, measureTitle(each)])],
        measure ?? "",
        (value) => change({ value: value || null }),
      ),
      segments(
        "Axis",
        [
          ["time", "By time"],
          ["commit", "By commit"],
        ],
        byCommit ? "commit" : "time",
        (x) => change({ x }),
      ),
    ]);
    picker.update([key, wanted], names, chosen);
    charts.show([key, wanted, byCommit], async () =>
      timelines(runs, await chosen(), found, { measure, byCommit }),
    );
    steps.show([key, pageOffset(query)], async () => stepsCard(await found, pageOffset(query)));
  }
  return { title: "History", element, update };
}

// An absent filter takes a sensible value. An empty one means all.
function withDefaults(filters, projects, latest) {
  const project = filters.project.length ? filters.project : [latest.project];
  const { suites = [], branches = [] } = projects.find(({ name }) => name === project[0]) ?? {};
  return {
    ...filters,
    project,
    suite: filters.suite.length ? filters.suite : suites.slice(0, 1),
    branch: filters.branch.length
      ? filters.branch
      : branches.filter((name) => ["main", "master"].includes(name)).slice(0, 1),
  };
}

/** Promises of the benchmarks' `names`, the steps `found`, and the `usual` ones to draw. */
function surveyed(runs, value) {
  const listed = table("history", { ...runs, last: 1, columns: "benchmark" });
  const names = listed.then(({ rows }) => [...new Set(rows.map((row) => row.benchmark))]);
  const found = table("changes", { ...runs, value });
  const usual = Promise.all([stepsOrNone(found), names.catch(() => [])]).then(([steps, all]) =>
    [...new Set([...bySeverity(steps).map((step) => step.benchmark), ...all])].slice(
      0,
      USUAL_BENCHMARKS,
    ),
  );
  return { names, found, usual };
}

// The table of steps shows the error. The lines can be drawn without it.
function stepsOrNone(found) {
  return found.then(
    ({ rows }) => rows,
    () => [],
  );
}

async function timelines(runs, chosen, found, drawing) {
  if (!chosen.length)
    return empty("No benchmark is chosen", "Choose some from the list, or change the filters.");
  const options = { ...runs, where: oneOf("benchmark", chosen) };
  const [history, steps] = await Promise.all([table("history", options), stepsOrNone(found)]);
  const rows = Map.groupBy(history.rows, (row) => row.benchmark);
  const chart = (name) =>
    card(
      { title: name, className: "timeline" },
      rows.has(name)
        ? timeline(
            rows.get(name),
            steps.filter((step) => step.benchmark === name),
            drawing,
          )
        : empty("None of these runs has it"),
    );
  return [
    warnings(history.warnings),
    h("div", { class: "tiles" }, chosen.map(chart)),
    h(
      "div",
      { class: "row end" },
      downloads((format) => request("history", { ...options, ...format })),
    ),
  ];
}
