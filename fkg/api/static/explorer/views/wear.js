import { category, commonOccasions, detail, filters, occasionPills, rank, row } from "../controls.js";
import { cypherFor } from "../cypher.js";
import { html } from "../dom.js";
import { dimensionsOf, field, query, sliceOf, STYLE, SUPPORT } from "../graphql.js";
import { outfits } from "../outfits.js";
import { panel, sliceSize } from "../panel.js";
import { outfitCards, rankedStyles } from "../ranking.js";
import { sketch } from "../swatches.js";
import { members, sliceName, taxonomy } from "../vocabulary.js";

function styles(state) {
  const { category: kind, rank } = state;
  const [by, first] = [dimensionsOf(state.by), 12];
  const categories = (kind ? members(kind) : taxonomy.categories).map(({ name }) => name);
  return panel({
    title: "Styles",
    lede: `${rank === "distinctive" ? "What is worn here more than elsewhere" : "What is worn most"}.
      The whisker is a 95% interval. Click a style for its looks.`,
    graphql: query(field("whatToWear", { ...sliceOf(state), category: kind, by, rank, first }, STYLE, SUPPORT)),
    cypher: cypherFor("styles", state, { dimensions: by ?? [], categories, first }, !(by?.length > 1)),
    draw: rankedStyles,
  });
}

export default {
  name: "What to wear",
  defaults: () => ({ occasion: commonOccasions()[0], by: "color", rank: "popular" }),
  controls: () => [occasionPills(), filters(), row(category(), detail(), rank())],
  heading: (state) => `What to wear: ${sliceName(state)}`,
  results: (state) => [
    sliceSize(state),
    html(
      "div",
      { class: "columns" },
      styles(state),
      outfits(state, {
        title: "Whole outfits",
        lede: "Among the looks whose outfit is all in view.",
        first: 9,
        draw: (found) => outfitCards(found, sketch),
      }),
    ),
  ],
};
