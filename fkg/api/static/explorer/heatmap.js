// A heat map as a table, so that a keyboard and a screen reader can walk it.

import { html } from "./dom.js";
import { FEW_POSTS, inFull, percent } from "./numbers.js";
import { tooFew } from "./panel.js";
import { capital } from "./vocabulary.js";

// A cell's heat is from -1 to 1.
const byLift = d3.scaleLog([1 / 2.5, 2.5], [-1, 1]).clamp(true);
const byShare = d3.scalePow([0, 0.8], [0, 1]).exponent(0.8).clamp(true);
const HOT = 0.72;

/**
 * `rows` and `columns` have a `name`, a `phrase` and a `swatch`. `cells` has, for each row, a Map from a column's
 * name to its support. Rows and columns with no cell are left out.
 */
export function heatmap({ rows, columns, cells, distinctive, onclick }) {
  const filled = columns.filter(({ name }) => cells.some((row) => row.has(name)));
  if (!filled.length) return tooFew();
  const header = (scope, { phrase, swatch }) => html("th", { scope }, html("span", {}, swatch, capital(phrase)));

  function cell(row, column, support) {
    if (!support) return html("td");
    const heat = distinctive ? byLift(support.distinctiveness) : byShare(support.share);
    const title = `${capital(row.phrase)} above, ${column.phrase} below: ${inFull(support)}`;
    const text = distinctive ? `${support.lift.toFixed(1)}×` : percent(support.share);
    const style = { "--heat": `${100 * Math.abs(heat)}%` };
    const kinds = [heat < 0 && "cold", Math.abs(heat) > HOT && "strong", support.posts < FEW_POSTS && "doubt"];
    const button = html("button", { type: "button", "aria-label": title, onclick: () => onclick(row, column) }, text);
    return html("td", { title, style, class: kinds.filter(Boolean).join(" ") }, button);
  }

  const line = (row, index) =>
    cells[index].size &&
    html(
      "tr",
      {},
      header("row", row),
      filled.map((one) => cell(row, one, cells[index].get(one.name))),
    );
  return html(
    "div",
    { class: "scrolling", tabindex: 0 },
    html(
      "table",
      { class: `heatmap ${filled.length > 8 ? "crowded" : ""}` },
      html(
        "thead",
        {},
        html(
          "tr",
          {},
          html("td"),
          filled.map((column) => header("col", column)),
        ),
      ),
      html("tbody", {}, rows.map(line)),
    ),
  );
}
