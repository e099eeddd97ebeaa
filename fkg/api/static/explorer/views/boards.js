import { detail, filters, occasionPills, rank, row } from "../controls.js";
import { html } from "../dom.js";
import { field, queryEach, sliceOf, styleInput } from "../graphql.js";
import { pictureOr } from "../looks.js";
import { outfits } from "../outfits.js";
import { queryButton, sliceSize } from "../panel.js";
import { outfitCards } from "../ranking.js";
import { ask } from "../server.js";
import { sliceName } from "../vocabulary.js";

async function drawBoards(found, state) {
  const board = ({ key }) => field("boardUrl", { wearing: key.split("+").map(styleInput), ...sliceOf(state) });
  const graphql = queryEach(found, board);
  const addresses = Object.values(await ask(graphql));
  return html(
    "div",
    { class: "boards" },
    outfitCards(found, (keys, index) => pictureOr(addresses[index], keys, "Outfit board")),
    queryButton(graphql, null, "Show the query for the pictures"),
  );
}

export default {
  name: "Outfit boards",
  defaults: () => ({ by: "category", rank: "popular" }),
  controls: () => [occasionPills(["", "Any"]), filters(), row(detail(), rank())],
  heading: (state) => `Outfit boards: ${sliceName(state)}`,
  results: (state) => [
    sliceSize(state),
    outfits(state, {
      title: "Boards",
      lede: `Each garment is cut from its clearest photo, scaled to the others and joined at its key points.
        An outfit is sketched if no stored photo shows one of them whole.`,
      first: 10,
      draw: (found) => drawBoards(found, state),
    }),
  ],
};
