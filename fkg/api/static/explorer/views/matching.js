import { cypherFor } from "../api/cypher.js";
import { dimensionsOf, field, query, queryEach, sliceOf, STYLE, styleInput, SUPPORT } from "../api/graphql.js";
import { filters, occasion, onlyIf, plain, rank, row, select } from "../controls/controls.js";
import { detail, garment, inWords, isBare } from "../controls/garments.js";
import { failure, html } from "../dom.js";
import { FEW_POSTS } from "../numbers.js";
import { listed, panel, sliceSize, standingOut } from "../panel.js";
import { heatmap } from "../results/heatmap.js";
import { BARS, rankedStyles } from "../results/ranking.js";
import { attributeSwatch, swatch } from "../sketches/swatches.js";
import { openLooks } from "../state.js";
import { capital, categoryOf, dimensionNamed, dimensionsOn, LOWER, members } from "../vocabulary.js";
import { sliceName, spoken, UPPER, withArticle } from "../vocabulary.js";

const PARTNERS = { clothing: "Clothes", shoes: "Shoes", accessory: "Accessories" };
// Pairs from one post are asked for too, so that a pair which is missing was never seen.
const EVERY_PAIR = { minCount: 1, first: 100 };

/** `matches` gives a row's field, and `columnOf` the name of the column that one of its answers belongs in. */
function halves(state, { rows, columns, matches, columnOf, keys, ...words }) {
  const distinctive = state.rank === "distinctive";
  const reading = distinctive ? "how much more (red) or less (teal) than usual" : "how often";
  const cellsOf = (found) => new Map(found.map((one) => [columnOf(one), one.support]));
  return panel({
    ...words,
    lede: `Pick what is worn above, and read across: ${reading} each is worn below it, and in how many looks.
      Hatched pairs were never seen, and italics rest on under ${FEW_POSTS} posts.`,
    graphql: queryEach(rows, matches),
    rows: (...answers) =>
      answers.flatMap((found, at) =>
        found.map((one) => ({ above: rows[at].name, below: columnOf(one), support: one.support })),
      ),
    draw: (...answers) =>
      heatmap({ rows, columns, cells: answers.map(cellsOf), distinctive, onclick: (...pair) => openLooks(keys(...pair)) }),
  });
}

function categories(state) {
  const [rows, columns] = [UPPER, LOWER].map((half) =>
    members(...half).map((one) => ({ ...one, swatch: swatch(one.name) })),
  );
  const [upper, lower] = [rows, columns].map((half) => half.map(({ name }) => name));
  const values = { category: "bottom", ...sliceOf(state), ...EVERY_PAIR };
  return halves(state, {
    title: "Tops against bottoms",
    cypher: cypherFor("categories", state, { upper, lower }, !state.occasion),
    rows,
    columns,
    matches: ({ name }) => field("matches", { style: { category: name }, ...values }, "style { key }", SUPPORT),
    columnOf: ({ style }) => style.key,
    keys: (...pair) => pair.map(({ name }) => name),
  });
}

function attributes(state) {
  const { above, below } = state;
  const unknown = [above, below].find((name) => !dimensionNamed(name));
  if (unknown !== undefined) return failure(new Error(`There is no dimension “${unknown}”.`));
  const [rows, columns] = [above, below].map((name) =>
    dimensionNamed(name).values.map((value) => ({ ...value, swatch: attributeSwatch(name, value.name) })),
  );
  const values = { dimension: below, ...sliceOf(state), ...EVERY_PAIR };
  return halves(state, {
    title: `${capital(spoken(above))} against ${spoken(below)}`,
    cypher: cypherFor("attributes", state, { above, below }, !state.occasion),
    rows,
    columns,
    matches: ({ name: value }) =>
      field("attributeMatches", { attribute: { dimension: above, value }, ...values }, "attribute { value }", SUPPORT),
    columnOf: ({ attribute }) => attribute.value,
    keys: (row, column) => [`upper|${above}=${row.name}`, `bottom|${below}=${column.name}`],
  });
}

/** What is worn with the chosen garment, of one kind. It is split only by what that kind has. */
function partners(state, kind) {
  const { category: key, rank } = state;
  const applies = (name) => dimensionsOn(kind).includes(dimensionNamed(name));
  const [by, first] = [dimensionsOf(state.by)?.every(applies) ? dimensionsOf(state.by) : undefined, 8];
  const values = { style: styleInput(key), category: kind, ...sliceOf(state), by, rank, first };
  const stored = !state.occasion && !by && isBare(key) && members(key)[0]?.name === key;
  const order = rank === "distinctive" ? "How many times more than usual" : "How often";
  return panel({
    title: PARTNERS[kind] + (by ? ` by ${spoken(by.join(" and "))}` : ""),
    lede: `${order} each is worn with ${withArticle(key)}. ${BARS}`,
    graphql: query(field("matches", values, STYLE, SUPPORT)),
    cypher: cypherFor("matches", state, { key, categories: members(kind).map(({ name }) => name), first }, stored),
    rows: (found) => standingOut(found, rank),
    draw: (found) => listed(found, rank, (kept) => rankedStyles(kept, rank, { beside: [key] })),
  });
}

/** Nobody wears two pairs of shoes, and no other clothes go with any clothing. */
function partnerKinds(key) {
  const isShoes = members(categoryOf(key)).every(({ group }) => group === "shoes");
  const own = isShoes ? "shoes" : categoryOf(key);
  return Object.keys(PARTNERS).filter((kind) => kind !== own && members(kind).length);
}

const half = (name, label, groups) =>
  onlyIf(({ category }) => !category, select(name, label, plain(...dimensionsOn(...groups).map((one) => one.name))));

export default {
  name: "Matching",
  defaults: () => ({ above: "color", below: "color", rank: "popular" }),
  controls: () => [
    filters([occasion()]),
    row(
      garment("category", "What goes with", "Tops and bottoms"),
      inWords(),
      half("above", "Above, by", UPPER),
      half("below", "Below, by", LOWER),
      onlyIf(({ category }) => category, detail("Split by", null)),
      rank(),
    ),
  ],
  heading: (state) => `What goes with ${state.category ? withArticle(state.category) : "what"}: ${sliceName(state)}`,
  results: (state) => [
    sliceSize(state),
    state.category
      ? html(
          "div",
          { class: "columns fitted" },
          partnerKinds(state.category).map((kind) => partners(state, kind)),
        )
      : html("div", { class: "columns uneven" }, categories(state), attributes(state)),
  ],
};
