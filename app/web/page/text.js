// Numbers, times and names as people read them.

// Whole digits are never rounded away.
const USUAL = new Intl.NumberFormat("en-US", {
  maximumSignificantDigits: 4,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
});

export function number(value) {
  const size = Math.abs(value);
  const isExtreme = size !== 0 && (size < 1e-4 || size > Number.MAX_SAFE_INTEGER);
  return isExtreme ? value.toExponential(3) : USUAL.format(value);
}

/** For a number that names something, such as a lambda: rounded, it would name another. */
export function exact(value) {
  return value.toLocaleString("en-US", { maximumSignificantDigits: 17 });
}

export function percent(fraction) {
  return `${(fraction * 100).toFixed(1)}%`;
}

export function signedPercent(fraction) {
  const size = percent(Math.abs(fraction));
  return size === "0.0%" ? size : `${fraction < 0 ? "−" : "+"}${size}`;
}

export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** In UTC, so that everyone who shares an address sees the same. */
export function moment(time) {
  return `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

export function shortCommit(commit) {
  return /^[0-9a-f]{12,}$/.test(commit) ? commit.slice(0, 8) : commit;
}

/** Cut inside, since names differ at both ends. `tailShare` of the letters come from the end. */
export function shortened(text, length, tailShare) {
  const letters = [...text];
  if (letters.length <= length) return text;
  const head = length - 1 - Math.floor((length - 1) * tailShare);
  letters.splice(head, letters.length - length + 1, "…");
  return letters.join("");
}

export function sentence(text) {
  return `${text[0].toUpperCase()}${text.slice(1).replace(/\.?$/, ".")}`;
}
