// A plotly figure that follows the page's width and theme.

import { h } from "../page/dom.js";
import { failure } from "../page/notices.js";
import { resolvedColor } from "../page/theme.js";

const CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  showTips: false,
  doubleClick: "reset",
};

/** A tick format. With d3's usual six digits, 1,000,001 and 1,000,002 would read the same. */
export const IN_FULL = ",.12~r";

const AXIS = {
  automargin: true,
  gridcolor: "var(--grid)",
  linecolor: "var(--border)",
  zerolinecolor: "var(--border)",
  tickfont: { color: "var(--muted)" },
  ticklabelstandoff: 6,
};
let library;

/** Text as plotly must be given it, since it reads tags, entities and `%{}` in any label. */
export function inert(text) {
  return String(text).replace(/[&<>%]/g, (character) => `&#${character.codePointAt(0)};`);
}

/** The lines of a tooltip. */
export function tooltip(...lines) {
  const wrapped = lines.filter(Boolean).flatMap((line) => String(line).match(/.{1,70}/gsu));
  return wrapped.slice(0, 12).map(inert).join("<br>");
}

export function axis(title, more = {}) {
  const font = { size: 12, color: "var(--muted)" };
  return { ...AXIS, ...(title && { title: { text: inert(title), standoff: 10, font } }), ...more };
}

/**
 * `figure(width)` gives `{ data, layout }`, whose colours may be CSS variables.
 * `onPoint` gets the `customdata` of a point that is clicked.
 */
export function plot({ label, height, figure, onPoint }) {
  const style = { height: `${height}px` };
  const element = h("live-plot", { role: "img", "aria-label": label, "aria-busy": "true", style });
  return Object.assign(element, { figure, onPoint });
}

class LivePlot extends HTMLElement {
  #canvas = h("div");
  #hidden = new Set();
  #observer = new ResizeObserver(() => this.#draw());
  #redraw = () => this.#draw();

  connectedCallback() {
    this.append(this.#canvas);
    this.#observer.observe(this);
    addEventListener("themechange", this.#redraw);
  }

  disconnectedCallback() {
    this.#observer.disconnect();
    removeEventListener("themechange", this.#redraw);
    window.Plotly?.purge(this.#canvas);
  }

  /** Show or hide the traces that have this `legendgroup`. */
  showSeries(group, isShown) {
    this.#hidden[isShown ? "delete" : "add"](group);
    this.#draw();
  }

  async #draw() {
    try {
      await (library ??= loadLibrary());
      if (this.isConnected && this.clientWidth) await this.#render();
    } catch (error) {
      this.role = null;
      this.replaceChildren(failure(error));
    }
    this.ariaBusy = null;
  }

  async #render() {
    const { data, layout } = this.figure(this.clientWidth);
    const themed = withColors({
      data: data.map((trace) => ({
        hoverinfo: "text",
        visible: !this.#hidden.has(trace.legendgroup),
        ...trace,
      })),
      layout: { ...this.#layout(), ...layout },
    });
    await window.Plotly.react(this.#canvas, themed.data, themed.layout, CONFIG);
    if (!this.onPoint || !this.isConnected) return;
    const listeners = {
      plotly_click: ({ points }) => this.onPoint(points[0].customdata),
      plotly_hover: () => this.classList.add("on-point"),
      plotly_unhover: () => this.classList.remove("on-point"),
    };
    for (const [event, listener] of Object.entries(listeners)) {
      this.#canvas.removeAllListeners(event);
      this.#canvas.on(event, listener);
    }
  }

  #layout() {
    const font = { family: getComputedStyle(this).fontFamily, size: 12, color: "var(--text)" };
    return {
      width: this.clientWidth,
      height: this.clientHeight,
      margin: { t: 12, r: 16, b: 8, l: 8 },
      font,
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      showlegend: false,
      dragmode: false,
      hovermode: "closest",
      hoverlabel: { font, align: "left", bgcolor: "var(--raised)", bordercolor: "var(--muted)" },
    };
  }
}
customElements.define("live-plot", LivePlot);

// It is over 4 MB, so only a view with a chart loads it.
function loadLibrary() {
  return new Promise((onload, reject) => {
    const onerror = () => reject(new Error("The chart library did not load. Reload the page."));
    document.head.append(h("script", { src: "web/plotly.min.js", onload, onerror }));
  });
}

function withColors(figure) {
  const known = new Map();
  const resolve = (color) => {
    if (!known.has(color)) known.set(color, resolvedColor(color));
    return known.get(color);
  };
  return JSON.parse(JSON.stringify(figure), (key, value) =>
    key.endsWith("color") ? resolve(value) : value,
  );
}
