// Requests to the public API, with the token.

import { queryString } from "./address.js";
import { askForToken, currentToken, useToken } from "./token.js";

/** The absolute URL of a route. It never holds the token. */
export function apiUrl(path, parameters = {}) {
  return new URL(`api/v1/${path}${queryString(parameters)}`, document.baseURI).href;
}

/** The response. A refusal asks for a token and tries again; any other problem is thrown. */
export async function request(path, parameters, options = {}) {
  const before = currentToken();
  for (;;) {
    const token = currentToken();
    const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(apiUrl(path, parameters), { ...options, headers }).catch(() => {
      throw new Error("The service does not answer. Check that it is running, then try again.");
    });
    if (response.ok) return response;
    const problem = await response.json().catch(() => ({}));
    const detail = problem.detail ?? `The service answered with status ${response.status}.`;
    if (!response.headers.has("WWW-Authenticate")) throw new Error(detail);
    // Another request may have asked in the meantime.
    if (token === currentToken() && !(await askForToken(detail.split("; ")[0]))) {
      // A wrong guess at the write token must not cost the read token.
      if (before && before !== token) useToken(before);
      throw new Error(detail);
    }
  }
}

export async function json(path, parameters, options) {
  return (await request(path, parameters, options)).json();
}

/** The rows and warnings of a route that gives a table. */
export async function table(path, parameters) {
  const response = await request(path, { ...parameters, format: "json" });
  // The browser joins repeated headers with commas.
  const joined = response.headers.get("Benchtable-Warning");
  const warnings = joined?.split(/, */).map(decodeURIComponent) ?? [];
  return { rows: await response.json(), warnings };
}

/** A `where` condition: the column has one of these values. */
export function oneOf(column, values) {
  const quoted = (text) => (/^[\w./-]+$/.test(text) ? text : `"${text.replaceAll('"', '""')}"`);
  return `${column}=${values.map(String).map(quoted).join(",")}`;
}
