// Styles' shares in two sets of looks, side by side, each with its interval.

import { ACCENT, chart, SECOND } from "./chart.js";
import { html } from "./dom.js";
import { inFull, interval, percent } from "./numbers.js";
import { swatch } from "./swatches.js";
import { capital } from "./vocabulary.js";

const ROW = 52;
const AXIS = 26;
const COLORS = [ACCENT, SECOND];

export const legend = (names) =>
  html(
    "p",
    { class: "legend" },
    names.map((name, side) => html("span", { style: { "--color": COLORS[side] } }, name)),
  );

/** A row has a `style`, its two `supports`, a `remark` and what to do `onclick`. The axis also spans `others`. */
export function gapChart(rows, others = []) {
  const longest = d3.max(
    [...rows, ...others].flatMap(({ supports }) => supports),
    (support) => interval(support)[1],
  );
  const marks = COLORS.flatMap((color, side) => {
    const points = rows.map(({ supports }) => supports[side]);
    const y = { y: (_, index) => index, dy: side ? 8 : -8 };
    const [low, high] = [0, 1].map((end) => (support) => interval(support)[end]);
    return [
      Plot.ruleY(points, { ...y, x1: low, x2: high, stroke: color, strokeWidth: 5, strokeOpacity: 0.25 }),
      Plot.dot(points, { ...y, x: "discountedShare", fill: color, r: 4.5, title: inFull }),
      Plot.text(points, {
        ...y,
        x: high,
        text: ({ discountedShare }) => percent(discountedShare),
        fill: color,
        dx: 5,
        textAnchor: "start",
      }),
    ];
  });
  const label = ({ style, remark, onclick }) =>
    html(
      "button",
      { type: "button", onclick, style: { height: `${ROW}px` } },
      swatch(style.key),
      html("span", {}, html("span", { class: "name" }, capital(style.name)), html("small", {}, remark)),
    );
  return html(
    "div",
    { class: "gaps" },
    html(
      "ol",
      {},
      rows.map((row) => html("li", {}, label(row))),
    ),
    chart("Two shares for each style, with 95% intervals", (width) => ({
      height: ROW * rows.length + AXIS,
      marginTop: 0,
      marginBottom: AXIS,
      marginLeft: 12,
      marginRight: 36,
      x: { tickFormat: "%", label: null, grid: true, domain: [0, longest], ticks: width / 110, tickSize: 0 },
      y: { type: "band", axis: null, padding: 0 },
      marks,
    })),
  );
}
