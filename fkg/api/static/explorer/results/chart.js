// Shares over time, drawn with Observable Plot under a Content-Security-Policy and at any width.

import { html, show } from "../dom.js";
import { inFull, THIN_SLICE } from "../numbers.js";

export const COLORS = ["var(--accent)", "var(--second)"];

export const isThin = ({ support }) => support.total < THIN_SLICE;

function marksOf({ name, points }, color, period) {
  const x = ({ start }) => new Date(start);
  const line = { x, y: ({ support }) => support.discountedShare, stroke: color };
  const band = { x, y1: ({ support }) => support.weight, y2: ({ support }) => support.upperBound };
  return [
    Plot.areaY(points, { ...band, fill: color, fillOpacity: 0.1 }),
    Plot.ruleX(points, { ...band, stroke: color, strokeOpacity: 0.25 }),
    Plot.lineY(points, { ...line, y: (one) => one.yearBefore?.discountedShare, strokeDasharray: "4 4" }),
    Plot.lineY(points, { ...line, strokeWidth: 2 }),
    Plot.dot(points, {
      ...line,
      ariaLabel: (one) => `${name}, ${period(x(one))}: ${inFull(one.support)}`,
      r: 3.5,
      fill: (one) => (isThin(one) ? "var(--card)" : color),
    }),
  ];
}

/**
 * Each of the `lines` has a `name` and a trend's `points`, and `period` names a date. One period's numbers stand under
 * the chart, where no screen is too narrow for them. The pointer or the arrow keys choose it.
 */
export function trendChart(lines, period) {
  const starts = d3.sort(new Set(lines.flatMap(({ points }) => points.map(({ start }) => start))));
  const dates = starts.map((start) => new Date(start));
  const readout = html("div", { class: "readout", role: "status" });
  let chosen;

  function choose(at) {
    if (!starts[at]) return;
    chosen = at;
    const numbers = ({ name, points }, side) => {
      const support = points.find(({ start }) => start === starts[at])?.support;
      return html("span", { style: { "--color": COLORS[side] } }, `${name}: ${support ? inFull(support) : "no looks"}`);
    };
    show(readout, html("h3", {}, period(dates[at])), html("p", { class: "legend" }, lines.map(numbers)));
  }

  function plot(width) {
    const ticks = dates.filter((_, at) => at % Math.ceil((90 * dates.length) / width) === 0);
    const drawn = Plot.plot({
      width,
      height: 320,
      marginRight: 30,
      ariaLabel: "The share in each period, with its likely range",
      x: { label: null, tickFormat: period, ticks },
      y: { label: null, tickFormat: "%", grid: true, zero: true, ticks: 6, tickSize: 0 },
      marks: [
        lines.map((line, side) => marksOf(line, COLORS[side], period)),
        Plot.ruleX(dates, Plot.pointerX({ x: (date) => date, maxRadius: width })),
      ],
    });
    drawn.querySelector("style").remove(); // The policy refuses it, so results.css stands in.
    drawn.addEventListener("input", () => choose(dates.indexOf(drawn.value)));
    return drawn;
  }

  const onkeydown = ({ key }) => choose(chosen + { ArrowLeft: -1, ArrowRight: 1 }[key]);
  const holder = html("div", { class: "chart", tabindex: 0, "aria-busy": "true", onkeydown });
  let width = 0;
  new ResizeObserver(() => {
    if (!holder.clientWidth || holder.clientWidth === width) return;
    const drawn = plot((width = holder.clientWidth));
    requestAnimationFrame(() => show(holder, drawn).removeAttribute("aria-busy"));
  }).observe(holder);
  choose(starts.length - 1);
  return [holder, readout];
}
