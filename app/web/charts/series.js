// Keeps rows that differ in any way out of one line, bar or cell.

/** A column for the `[label]` or `#2` that tells benchmarks of one name apart. */
export const NAMESAKE = "name:namesake";

// The values of these say what they are.
const SELF_EVIDENT =
  /^(engine|distribution|family|template_\d+|source|project|suite|machine|branch|settings)$/;

/** The lists of rows for which `key` gives the same, in order of first appearance. */
export function grouped(rows, key) {
  return [...Map.groupBy(rows, (row) => JSON.stringify(key(row))).values()];
}

export function withNamesake(row) {
  return { ...row, [NAMESAKE]: / (\[.*|#\d+)$/s.exec(row.benchmark)?.[1] };
}

export function cells(columns) {
  return (row) => columns.map((column) => row[column] ?? null);
}

/** Those of `columns` in which the rows differ. */
export function varying(rows, columns) {
  return columns.filter((name) =>
    rows.some((row) => (row[name] ?? null) !== (rows[0][name] ?? null)),
  );
}

/** `xorwow · dynamic mode · threads 4`. An empty cell is left out. */
export function named(row, columns) {
  const part = (column) => {
    if (SELF_EVIDENT.test(column) || column === NAMESAKE) return row[column];
    if (column === "mode") return `${row.mode} mode`;
    return column === "api" ? `${row.api} API` : `${column} ${row[column]}`;
  };
  return columns
    .filter((column) => (row[column] ?? "") !== "")
    .map(part)
    .join(" · ");
}
