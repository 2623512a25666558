// The form that stores an opened file as a run.

import { href } from "../page/address.js";
import { field } from "../page/controls.js";
import { h } from "../page/dom.js";
import { attempt } from "../page/slot.js";

/** The document that each upload of this tab was answered with, which may have more warnings. */
export const justKept = new Map();

export function keepForm(source, project) {
  const outcome = h("div", { class: "outcome" });
  const onsubmit = attempt(outcome, async ({ target }) => {
    const run = await source.keep(Object.fromEntries(new FormData(target)));
    justKept.set(run.id, run);
    location.hash = href(`/runs/${run.id}`);
  });
  const box = (label, placeholder, value) =>
    field(label, h("input", { name: label.toLowerCase(), placeholder, value }));
  return h(
    "form",
    { class: "card toolbar", "aria-label": "Keep as a run", onsubmit },
    box("Project", "default", project),
    box("Suite", "from the file"),
    box("Machine", "from the file"),
    box("Branch", "none"),
    box("Commit", "none"),
    h("button", { class: "primary" }, "Keep as a run"),
    outcome,
  );
}
