// Tables and their pagers.

import { change } from "./address.js";
import { h } from "./dom.js";
import { exact, number } from "./text.js";

export const PAGE_ROWS = 50;

/**
 * A table of row objects. A column is `{ name, title, numeric, isExact, wraps, cell(row) }`,
 * where only `name` is needed. With `onSort`, a heading sorts upward, downward, then not at all.
 */
export function grid(label, columns, rows, { sort, onSort, rowClass } = {}) {
  const head = (column) => {
    const title = column.title ?? breakable(column.name);
    const [up, down] = [column.name, `-${column.name}`];
    const direction = sort === up ? "ascending" : sort === down && "descending";
    const onclick = () => onSort(sort === up ? down : sort === down ? null : up);
    const named = { name: `sort ${column.name}`, "aria-label": column.title ?? column.name };
    return h(
      "th",
      { scope: "col", class: column.numeric && "numeric", "aria-sort": direction },
      onSort ? h("button", { type: "button", onclick, ...named }, title) : title,
    );
  };
  const line = (row) =>
    h(
      "tr",
      { class: rowClass?.(row) },
      columns.map((each) => cell(each, row)),
    );
  return h(
    "div",
    { class: "scroller", role: "region", "aria-label": `${label} table`, tabindex: "0" },
    h(
      "table",
      { class: "grid" },
      h("thead", h("tr", columns.map(head))),
      h("tbody", rows.map(line)),
    ),
  );
}

/** The first row of the page that the address names. */
export function pageOffset(query) {
  return (Math.max(Number.parseInt(query.get("page"), 10) || 1, 1) - 1) * PAGE_ROWS;
}

export function pager(offset, total) {
  const [page, last] = [offset / PAGE_ROWS + 1, Math.ceil(total / PAGE_ROWS)];
  const step = (label, to) => {
    const isThere = to >= 1 && to <= last && to !== page;
    const onclick = () => isThere && change({ page: to === 1 ? null : to });
    // A disabled button would drop the keyboard's focus.
    const state = { name: label, "aria-disabled": String(!isThere) };
    return h("button", { type: "button", onclick, ...state }, label);
  };
  const range = `${number(offset + 1)}–${number(Math.min(offset + PAGE_ROWS, total))}`;
  const count =
    offset < total ? `Rows ${range} of ${number(total)}` : `No rows of ${number(total)}`;
  const steps = { First: 1, Previous: page - 1, Next: page + 1, Last: last };
  return h(
    "div",
    { class: "row" },
    h("span", { class: "muted", role: "status" }, total ? count : "No rows"),
    (last > 1 || page > 1) &&
      h(
        "div",
        { class: "segments" },
        Object.entries(steps).map((each) => step(...each)),
      ),
  );
}

function cell(column, row) {
  const value = row[column.name] ?? null;
  const digits = column.isExact ? exact : number;
  const plain = typeof value === "number" ? digits(value) : value !== null && String(value);
  const kind = column.numeric ? "numeric" : column.wraps && "wraps";
  // The exact value, for one that is rounded or cut.
  const title = value !== null && (typeof value === "number" || value.length > 40) && String(value);
  return h("td", { class: kind, title }, column.cell ? column.cell(row) : plain);
}

function breakable(name) {
  return name.length > 20 ? name.split(/(?<=_)/).map((part) => [part, h("wbr")]) : name;
}
