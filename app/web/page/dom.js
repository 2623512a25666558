// The one way in which elements are made. A string is always text, never markup.

/** `h("a", { href, onclick }, "text", [more])`. Attributes may be left out; empty children are. */
export function h(tag, ...parts) {
  const element = document.createElement(tag);
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), value);
    } else if (name === "style") {
      // The content security policy forbids the attribute, but not the object model.
      for (const pair of Object.entries(value)) element.style.setProperty(...pair);
    } else if (isPresent(value)) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  element.append(...nodes(parts));
  return element;
}

/** Nested lists as one, without `null`, `undefined` and `false`. */
export function nodes(children) {
  return [children].flat(Infinity).filter(isPresent);
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}
