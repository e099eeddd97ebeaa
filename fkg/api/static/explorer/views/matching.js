import { filters, occasion, plain, rank, row, select } from "../controls.js";
import { cypherFor } from "../cypher.js";
import { failure, html } from "../dom.js";
import { field, queryEach, sliceOf, SUPPORT } from "../graphql.js";
import { heatmap } from "../heatmap.js";
import { FEW_POSTS } from "../numbers.js";
import { panel, sliceSize } from "../panel.js";
import { openLooks } from "../state.js";
import { attributeSwatch, swatch } from "../swatches.js";
import { capital, dimensionNamed, dimensionsOn, LOWER, members, sliceName, spoken, UPPER } from "../vocabulary.js";

const dimension = (name, label, dimensions) => select(name, label, plain(...dimensions.map((one) => one.name)));

const lede = ({ rank }) =>
  (rank === "distinctive"
    ? "Pick the top half in a row, and read across: how much more (red) or less (teal) than usual each goes with it."
    : "Pick the top half in a row, and read across: how often each is worn below it.") +
  ` Italics rest on under ${FEW_POSTS} posts.`;

function categories(state) {
  const [rows, columns] = [UPPER, LOWER].map((half) =>
    members(...half).map((one) => ({ ...one, swatch: swatch(one.name) })),
  );
  const matches = ({ name }) =>
    field(
      "matches",
      { style: { category: name }, category: "bottom", ...sliceOf(state), first: 100 },
      "style { key }",
      SUPPORT,
    );
  const [upper, lower] = [rows, columns].map((half) => half.map(({ name }) => name));
  return panel({
    title: "Tops against bottoms",
    lede: lede(state),
    graphql: queryEach(rows, matches),
    cypher: cypherFor("categories", state, { upper, lower }, !state.occasion),
    draw: (...answers) =>
      heatmap({
        rows,
        columns,
        cells: answers.map((found) => new Map(found.map(({ style, support }) => [style.key, support]))),
        distinctive: state.rank === "distinctive",
        onclick: (...pair) => openLooks(pair.map(({ name }) => name)),
      }),
  });
}

function attributes(state) {
  const { above, below } = state;
  const unknown = [above, below].find((name) => !dimensionNamed(name));
  if (unknown !== undefined) return failure(new Error(`There is no dimension “${unknown}”.`));
  const [rows, columns] = [above, below].map((name) =>
    dimensionNamed(name).values.map((value) => ({ ...value, swatch: attributeSwatch(name, value.name) })),
  );
  const matches = ({ name: value }) => {
    const values = { attribute: { dimension: above, value }, dimension: below, ...sliceOf(state), first: 100 };
    return field("attributeMatches", values, "attribute { value }", SUPPORT);
  };
  return panel({
    title: `${capital(spoken(above))} against ${spoken(below)}`,
    lede: lede(state),
    graphql: queryEach(rows, matches),
    cypher: cypherFor("attributes", state, { above, below }, !state.occasion),
    draw: (...answers) =>
      heatmap({
        rows,
        columns,
        cells: answers.map((found) => new Map(found.map(({ attribute, support }) => [attribute.value, support]))),
        distinctive: state.rank === "distinctive",
        onclick: (row, column) => openLooks([`upper|${above}=${row.name}`, `bottom|${below}=${column.name}`]),
      }),
  });
}

export default {
  name: "Matching",
  defaults: () => ({ above: "color", below: "color", rank: "popular" }),
  controls: () => [
    filters([occasion()]),
    row(
      dimension("above", "Top half by", dimensionsOn(...UPPER)),
      dimension("below", "Bottom half by", dimensionsOn(...LOWER)),
      rank(),
    ),
  ],
  heading: (state) => `What goes with what: ${sliceName(state)}`,
  results: (state) => [
    sliceSize(state),
    html("div", { class: "columns uneven" }, categories(state), attributes(state)),
  ],
};
