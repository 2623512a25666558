// All that a view shows is in the address, after the #, so that any view can be shared.

export function current() {
  const [, path, query] = /^#?([^?]*)\??(.*)$/s.exec(location.hash);
  return { path: path || "/", query: new URLSearchParams(query) };
}

/** `?a=1&a=2` for `{ a: [1, 2], b: null }`. */
export function queryString(parameters) {
  const query = new URLSearchParams();
  for (const [name, values] of Object.entries(parameters)) {
    for (const value of [values ?? []].flat()) query.append(name, value);
  }
  return query.size ? `?${query}` : "";
}

export function href(path, parameters = {}) {
  return `#${path}${queryString(parameters)}`;
}

/** The values of some parameters, as lists. */
export function picked(query, names) {
  return Object.fromEntries(names.map((name) => [name, query.getAll(name)]));
}

/** Set some parameters of the current view. `null` removes one. */
export function change(parameters) {
  location.hash = changed(parameters);
}

/**
 * Write the defaults that a promise gives into the address, so that it still shows the same after
 * the next upload. Nothing happens if the user has moved on, and Back passes over the old address.
 */
export async function pin(defaults) {
  const asked = location.hash;
  const parameters = await defaults;
  if (parameters && location.hash === asked) location.replace(changed(parameters));
  return parameters;
}

function changed(parameters) {
  const { path, query } = current();
  return href(path, { ...picked(query, [...query.keys()]), ...parameters });
}
