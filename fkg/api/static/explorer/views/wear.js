import { colorings, styleColors } from "../colors.js";
import { filters, occasionPills, rankAtOccasion, row } from "../controls.js";
import { cypherFor } from "../cypher.js";
import { html } from "../dom.js";
import { detail, garment, pooling } from "../garments.js";
import { acrossCategories, dimensionsOf, field, query, sliceOf, STYLE, SUPPORT } from "../graphql.js";
import { outfits } from "../outfits.js";
import { listed, panel, sliceSize } from "../panel.js";
import { outfitCards, rankedStyles } from "../ranking.js";
import { sketch } from "../swatches.js";
import { members, sliceName, taxonomy } from "../vocabulary.js";

function styles(state) {
  // With no occasion, every style is as distinctive as any other.
  const [kind, rank, pooled] = [state.category, state.occasion ? state.rank : "popular", acrossCategories(state)];
  const [by, first] = [dimensionsOf(state.by), 12];
  const categories = (kind ? members(kind) : taxonomy.categories).map(({ name }) => name);
  const values = { ...sliceOf(state), category: kind, by, acrossCategories: pooled, rank, first };
  const ranked = field("whatToWear", values, STYLE, SUPPORT);
  const stored = Boolean(state.occasion) && !pooled && !(by?.length > 1);
  const order = rank === "distinctive" ? "What is worn here more than elsewhere" : "What is worn most";
  return panel({
    title: "Styles",
    lede: `${order}${by ? "" : ", with its commonest colors"}, the surest first. The whisker is a 95% interval.
      Click a style to see its looks.`,
    graphql: query(ranked, by ? [] : styleColors(state)),
    cypher: cypherFor("styles", state, { dimensions: by ?? [], categories, first }, stored),
    draw: (worn, colors) => listed(worn, rank, (kept) => rankedStyles(kept, colorings(colors))),
  });
}

export default {
  name: "What to wear",
  defaults: () => ({ rank: "popular" }),
  controls: () => [occasionPills(["", "Any"]), filters(), row(garment(), detail(), pooling(), rankAtOccasion())],
  heading: (state) => `What to wear: ${sliceName(state)}`,
  results: (state) => [
    sliceSize(state),
    html(
      "div",
      { class: "columns" },
      styles(state),
      outfits(state, {
        title: "Whole outfits",
        lede: `Among the looks whose outfit is all in view.
          ${!state.by ? "Each is drawn in its commonest colors." : ""}`,
        first: 9,
        draw: (found) => outfitCards(found, sketch),
      }),
    ),
  ],
};
