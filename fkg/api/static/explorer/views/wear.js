import { cypherFor } from "../api/cypher.js";
import { field, query, sliceOf, STYLE, styleInput, SUPPORT } from "../api/graphql.js";
import { filters, occasionPills, rankAtOccasion, row } from "../controls/controls.js";
import { detail, garment, garmentSuffix, inWords, isBare, listingOf, pooling } from "../controls/garments.js";
import { html } from "../dom.js";
import { listed, panel, sliceSize, standingOut } from "../panel.js";
import { outfits } from "../results/outfits.js";
import { BARS, outfitCards, rankedStyles, ranking } from "../results/ranking.js";
import { colorings, styleColors } from "../sketches/colors.js";
import { sketch } from "../sketches/swatches.js";
import { changeControls } from "../state.js";
import { capital, fullName, members, sliceName, spoken, taxonomy, withArticle } from "../vocabulary.js";

function styles(state) {
  const { category: kind, rank } = state;
  const [listing, first] = [listingOf(state), 12];
  const { by = [], acrossCategories } = listing;
  const categories = (kind ? members(kind) : taxonomy.categories).map(({ name }) => name);
  const ranked = field("whatToWear", { ...sliceOf(state), ...listing, rank, first }, STYLE, SUPPORT);
  const stored = Boolean(state.occasion) && isBare(kind) && !acrossCategories && by.length < 2;
  const order = rank === "distinctive" ? "How many times more than usual each is worn here" : "What is worn most";
  return panel({
    title: "Styles",
    lede: `${order}. A share is of the looks in which it could be seen: shoes are counted where feet show. ${BARS}`,
    graphql: query(ranked, by.length || !isBare(kind) ? [] : styleColors(state)),
    cypher: cypherFor("styles", state, { dimensions: by, categories, first }, stored),
    rows: (worn) => standingOut(worn, rank),
    draw: (worn, colors) => listed(worn, rank, (kept) => rankedStyles(kept, rank, { colored: colorings(colors) })),
  });
}

function occasions(state) {
  const entry = ({ occasion, support }) => ({
    name: spoken(occasion),
    support,
    onclick: () => changeControls({ occasion }),
  });
  const values = { style: styleInput(state.category), among: sliceOf(state).among, first: 6 };
  return panel({
    title: "Where it is worn",
    lede: `${capital(fullName(state.category))}, as a share of each occasion’s looks.`,
    graphql: query(field("whereToWear", values, "occasion", SUPPORT)),
    draw: (found) => listed(found, "popular", (kept) => ranking(kept.map(entry))),
  });
}

const wholeOutfits = (state) =>
  outfits(state, {
    title: "Whole outfits",
    lede: `Among the looks whose outfit is all in view${state.category ? `, with ${withArticle(state.category)}` : ""}.
      ${state.by ? "" : "Each is drawn in its commonest colors."}`,
    first: 9,
    draw: (found) => outfitCards(found, sketch),
  });

export default {
  name: "What to wear",
  defaults: () => ({ rank: "popular" }),
  controls: () => [
    occasionPills(["", "Any"]),
    filters(),
    row(garment(), inWords(), detail(), pooling(), rankAtOccasion()),
  ],
  heading: (state) => `What to wear: ${sliceName(state)}${garmentSuffix(state)}`,
  results: (state) => [
    sliceSize(state),
    html(
      "div",
      { class: "columns" },
      html("div", {}, styles(state), state.category && occasions(state)),
      wholeOutfits(state),
    ),
  ],
};
