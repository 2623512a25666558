// A part of a view that loads by itself.

import { h, nodes } from "./dom.js";
import { failure } from "./notices.js";

/**
 * An element with `show(inputs, make)`, which fills it with what `make` gives, or with its error.
 *
 * Nothing happens while `inputs` stay the same, and a slow answer never replaces a later one.
 * Focus stays on the control of the same `name`.
 */
export function slot(className = "") {
  const element = h("div", { class: `slot ${className}`, "aria-busy": "true" });
  let shownInputs;
  let turn = 0;
  element.show = async (inputs, make) => {
    const text = JSON.stringify(inputs);
    if (text === shownInputs) return;
    shownInputs = text;
    const own = ++turn;
    element.ariaBusy = "true";
    const content = await Promise.resolve().then(make).catch(failure);
    if (own !== turn) return;
    const focused = element.contains(document.activeElement) && document.activeElement.name;
    element.replaceChildren(...nodes(content));
    element.ariaBusy = null;
    if (focused)
      element.querySelector(`[name="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  };
  return element;
}

/** `action` as an event listener, which shows any error in `place` and runs once at a time. */
export function attempt(place, action) {
  return async (event) => {
    event.preventDefault();
    if (place.ariaBusy) return;
    place.replaceChildren();
    place.ariaBusy = "true";
    try {
      await action(event);
    } catch (error) {
      place.replaceChildren(failure(error));
    }
    place.ariaBusy = null;
  };
}
