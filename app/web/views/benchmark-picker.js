// The list from which the history's benchmarks are chosen.

import { change } from "../page/address.js";
import { card, field } from "../page/controls.js";
import { h } from "../page/dom.js";
import { footnote } from "../page/notices.js";
import { slot } from "../page/slot.js";
import { number } from "../page/text.js";

export const MOST_BENCHMARKS = 12;

const MOST_LISTED = 200;

/** `update` takes what the list depends on, a promise of all names, and a function for the chosen. */
export function benchmarkPicker() {
  const list = slot("checks");
  let draw = () => {};
  const search = h("input", {
    type: "search",
    placeholder: "xorwow normal",
    oninput: () => draw(),
  });
  const element = card({ title: "Benchmarks", className: "picker" }, field("Search", search), list);

  function update(inputs, names, chosen) {
    draw = () =>
      list.show([inputs, search.value], async () =>
        checks(await names, await chosen(), search.value),
      );
    draw();
  }
  return { element, update };
}

function checks(names, chosen, search) {
  const words = search.toLowerCase().split(/\s+/);
  const others = names.filter(
    (name) => !chosen.includes(name) && words.every((word) => name.toLowerCase().includes(word)),
  );
  const isFull = chosen.length >= MOST_BENCHMARKS;
  const check = (name) => {
    const checked = chosen.includes(name);
    const next = checked ? chosen.filter((each) => each !== name) : [...chosen, name];
    // No parameter at all would bring back the usual choice.
    const onchange = () => change({ benchmark: next.length ? next : "" });
    const box = h("input", {
      type: "checkbox",
      name,
      checked,
      disabled: isFull && !checked,
      onchange,
    });
    return h(
      "label",
      { class: "check" },
      box,
      h(
        "span",
        name.split(/(?<=\/)/).map((part) => [part, h("wbr")]),
      ),
    );
  };
  return [
    chosen.map(check),
    isFull && footnote(`At most ${MOST_BENCHMARKS} are drawn at once.`),
    others.slice(0, MOST_LISTED).map(check),
    others.length > MOST_LISTED &&
      footnote(`Search to reach the other ${number(others.length - MOST_LISTED)}.`),
  ];
}
