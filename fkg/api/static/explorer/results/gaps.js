// Styles' shares in two sets of looks, side by side, each with its interval.

import { html } from "../dom.js";
import { inFull, interval, NOTABLE, outOf, percent, signed } from "../numbers.js";
import { swatch } from "../sketches/swatches.js";
import { capital } from "../vocabulary.js";
import { COLORS } from "./chart.js";
import { bar, doubt } from "./ranking.js";

export const legend = (names) =>
  html(
    "p",
    { class: "legend" },
    names.map((name, side) => html("span", { style: { "--color": COLORS[side] } }, name)),
  );

const sharesOf = (supports) => supports.map(({ share }) => share);

/** The gap is taken between the shares as they are written, so that it adds up. */
function rounded(shares, ahead) {
  const [one, other] = shares.map((share) => Math.round(100 * share));
  // Whole percentages must not hide the gap, or a small share.
  const digits = one === other || shares.some((share) => percent(share) === "<1%") ? 1 : 0;
  const written = shares.map((share) => (100 * share).toFixed(digits));
  return { written, gap: written[ahead] - written[1 - ahead], digits };
}

/**
 * A row has a `style`, its two `supports`, perhaps a `caution`, and what to do `onclick`. Its `fairGap` is given, with
 * the words `fairly`, if it is far from the plain one. Gaps are seen from the side `ahead`, and bars fit `others` too.
 */
export function gapChart(rows, fairly, { ahead = 0, others = [] } = {}) {
  const longest = d3.max(
    [...rows, ...others].flatMap(({ supports }) => supports),
    (support) => interval(support)[1],
  );
  function entry({ style, supports, fairGap, caution, onclick, written, gap, digits }) {
    const side = (support, at) =>
      html(
        "span",
        { class: "side", title: inFull(support), style: { "--color": COLORS[at] } },
        html("b", {}, `${written[at]}%`),
        bar(interval(support), longest),
        html("small", {}, outOf(support)),
      );
    const name = html("span", { class: "name" }, capital(style.name));
    const remarks = [
      html("small", { class: "gap" }, `${signed(gap, digits)} points`),
      Math.abs(gap / 100 - fairGap) >= NOTABLE && doubt(`${signed(100 * fairGap, digits)} ${fairly}`),
      caution && doubt(caution),
      style.estimated && doubt("estimate"),
    ];
    return html(
      "button",
      { type: "button", onclick },
      swatch(style.key),
      html("span", {}, name, " ", remarks, supports.map(side)),
    );
  }
  const largestFirst = d3.sort(
    rows.map((row) => ({ ...row, ...rounded(sharesOf(row.supports), ahead) })),
    ({ gap }) => -Math.abs(gap),
  );
  return html(
    "ol",
    { class: "ranking gaps" },
    largestFirst.map((row) => html("li", {}, entry(row))),
  );
}
