import { filters, occasionPills, rankAtOccasion, row } from "../controls.js";
import { html } from "../dom.js";
import { detail } from "../garments.js";
import { field, queryEach, sliceOf, styleInput } from "../graphql.js";
import { pictureOr } from "../looks.js";
import { outfits } from "../outfits.js";
import { queryButton, sliceSize } from "../panel.js";
import { outfitCards } from "../ranking.js";
import { ask } from "../server.js";
import { sliceName } from "../vocabulary.js";

async function drawBoards(found, state) {
  const board = (key) => field("boardUrl", { wearing: key.split("+").map(styleInput), ...sliceOf(state) });
  const keys = [...new Set(found.flatMap(({ drawn, key }) => [drawn, key]))];
  const graphql = queryEach(keys, board);
  const byKey = new Map(d3.zip(keys, Object.values(await ask(graphql))));
  // In the outfit's commonest colours if photos show those, and else in any.
  const addresses = found.map(({ drawn, key }) => byKey.get(drawn) ?? byKey.get(key));
  return html(
    "div",
    { class: "boards" },
    outfitCards(found, (keys, index) => pictureOr(addresses[index], keys, "Outfit board")),
    queryButton(graphql, null, "Show the query for the pictures"),
  );
}

export default {
  name: "Outfit boards",
  defaults: () => ({ rank: "popular" }),
  controls: () => [occasionPills(["", "Any"]), filters(), row(detail("Split by", null), rankAtOccasion())],
  heading: (state) => `Outfit boards: ${sliceName(state)}`,
  results: (state) => [
    sliceSize(state),
    outfits(state, {
      title: "Boards",
      lede: `Each garment is cut from its clearest photo and fitted to the others.
        Where no photo shows one of them whole, the outfit is sketched in its commonest colors.`,
      first: 10,
      draw: (found) => drawBoards(found, state),
    }),
  ],
};
