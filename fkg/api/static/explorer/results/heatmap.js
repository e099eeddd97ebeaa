// A heat map as a table, so that a keyboard and a screen reader can walk it.

import { html } from "../dom.js";
import { counted, FEW_POSTS, inFull, percent, times } from "../numbers.js";
import { tooFew } from "../panel.js";
import { capital } from "../vocabulary.js";

// A cell's heat is from -1 to 1.
const byLift = d3.scaleLog([1 / 2.5, 2.5], [-1, 1]).clamp(true);
const byShare = d3.scalePow([0, 0.8], [0, 1]).exponent(0.8).clamp(true);
const HOT = 0.72;

/** It says so while it is wider than its room. */
function scrolling(table, columns) {
  const box = html("div", { class: "scrolling", tabindex: 0 }, table);
  const hint = html("p", { class: "hint", hidden: true }, `Scroll sideways for all ${columns} columns →`);
  new ResizeObserver(() => requestAnimationFrame(() => (hint.hidden = box.scrollWidth <= box.clientWidth))).observe(box);
  return [hint, box];
}

/**
 * `rows` and `columns` have a `name`, a `phrase` and a `swatch`. `cells` has, for each row, a Map from a column's
 * name to its support. A row needs a pair that was seen in two posts, and a column a cell in some such row.
 */
export function heatmap({ rows, columns, cells, distinctive, onclick }) {
  const lines = d3.zip(rows, cells).filter(([, found]) => [...found.values()].some(({ posts }) => posts > 1));
  const filled = columns.filter(({ name }) => lines.some(([, found]) => found.has(name)));
  if (!filled.length) return tooFew();
  const header = (scope, { phrase, swatch }, size) =>
    html("th", { scope }, html("span", {}, swatch, html("span", {}, capital(phrase), size && html("small", {}, size))));

  function cell(row, column, support) {
    const pair = `${capital(row.phrase)} above, ${column.phrase} below`;
    if (!support) return html("td", { class: "never", title: `${pair}: never seen` }, "0");
    const heat = distinctive ? byLift(support.distinctiveness) : byShare(support.share);
    const title = `${pair}: ${inFull(support)}`;
    const text = [distinctive ? times(support.lift) : percent(support.share), html("small", {}, `${support.count}`)];
    const style = { "--heat": `${100 * Math.abs(heat)}%` };
    const kinds = [heat < 0 && "cold", Math.abs(heat) > HOT && "strong", support.posts < FEW_POSTS && "doubt"];
    const button = html("button", { type: "button", "aria-label": title, onclick: () => onclick(row, column) }, text);
    return html("td", { title, style, class: kinds.filter(Boolean).join(" ") }, button);
  }

  function line([row, found]) {
    const total = d3.max(found.values(), (support) => support.total);
    const shares = filled.map((column) => cell(row, column, found.get(column.name)));
    return html("tr", {}, header("row", row, counted(total, "look")), shares);
  }

  const heads = filled.map((column) => header("col", column));
  const table = html(
    "table",
    { class: `heatmap ${filled.length > 6 ? "crowded" : ""}` },
    html("thead", {}, html("tr", {}, html("td"), heads)),
    html("tbody", {}, lines.map(line)),
  );
  return scrolling(table, filled.length);
}
