import { filters, occasion, row, unprefixed } from "../controls.js";
import { html, note } from "../dom.js";
import { detail, garment, pooling } from "../garments.js";
import { gapChart, legend } from "../gaps.js";
import { acrossCategories, dimensionsOf, field, query, sliceOf, STYLE, SUPPORT } from "../graphql.js";
import { signed } from "../numbers.js";
import { panel, sliceSize } from "../panel.js";
import { openLooks } from "../state.js";
import { capital, sliceName } from "../vocabulary.js";

const SIDES = ["this.", "that."];
const LEAST_GAP = 0.02;

const sidesOf = (state) => SIDES.map((prefix) => unprefixed(state, prefix));

const side = (prefix, title) => (state) =>
  html("fieldset", {}, html("legend", {}, title), filters([occasion(prefix)], prefix)(state));

const rowsOf = (differences, at) =>
  differences
    .filter(({ gap }) => gap >= LEAST_GAP)
    .map(({ style, gap, leastGap, ...supports }) => ({
      style,
      supports: [supports.this, supports.that],
      remark: `${signed(100 * gap, 0)} points${leastGap > 0 ? "" : ", may be chance"}`,
      onclick: () => openLooks([style.key], SIDES[at]),
    }));

function halves({ moreInThis, moreInThat }, names) {
  const both = [moreInThis, moreInThat].map(rowsOf);
  const half = (rows, at) =>
    html(
      "div",
      {},
      html("h3", {}, `Worn more: ${names[at]}`),
      rows.length ? gapChart(rows, both.flat()) : note("Nothing stands out."),
    );
  return [legend(names.map(capital)), html("div", { class: "columns" }, both.map(half))];
}

function differences(state) {
  const [[one, other], names] = [sliceOf, sliceName].map((of) => sidesOf(state).map(of));
  const selection = [STYLE, "gap leastGap", ...["this", "that"].map((name) => SUPPORT.replace("support", name))];
  const listed = { category: state.category, by: dimensionsOf(state.by), acrossCategories: acrossCategories(state) };
  const values = { this: one, that: other, ...listed, first: 8 };
  return panel({
    title: "What sets them apart",
    lede: `Each style’s share on both sides, with each author counted once, and 95% intervals. The surest gaps come
      first. Among so many styles, only a wide gap is beyond chance.`,
    graphql: query(
      field("compare", values, field("moreInThis", {}, ...selection), field("moreInThat", {}, ...selection)),
    ),
    draw: (found) => halves(found, names),
  });
}

export default {
  name: "Compare",
  controls: () => [side(SIDES[0], "This"), side(SIDES[1], "That"), row(garment(), detail(), pooling())],
  heading: (state) => capital(sidesOf(state).map(sliceName).join(" against ")),
  results: (state) => [
    sidesOf(state).map((one) => sliceSize(one, sliceName(one))),
    differences(state),
  ],
};
