import { field, query, sliceOf, styleInput } from "../api/graphql.js";
import { ask } from "../api/server.js";
import { filters, occasionPills, plain, rankAtOccasion, row, select } from "../controls/controls.js";
import { detail } from "../controls/garments.js";
import { html } from "../dom.js";
import { queryButton, sliceSize } from "../panel.js";
import { BOARD, board } from "../photos/board.js";
import { outfits } from "../results/outfits.js";
import { outfitCards } from "../results/ranking.js";
import { sliceName } from "../vocabulary.js";

async function drawBoards(found, state) {
  const worn = found.map(({ key }) => key.split("+").map(styleInput));
  const graphql = query(field("boards", { outfits: worn, ...sliceOf(state) }, BOARD));
  const { boards } = await ask(graphql);
  // A board has buttons of its own, so it stands beside the card's button and not in it.
  const cards = outfitCards(found, () => null);
  found.forEach(({ name, drawn }, at) => {
    const garments = boards[at].garments.map((one) => (state.pictures === "sketches" ? { ...one, cutouts: [] } : one));
    const [drawing, actions] = board(garments, name, drawn.split("+"));
    cards.children[at].prepend(drawing);
    cards.children[at].append(actions);
  });
  return html("div", { class: "boards" }, cards, queryButton(graphql, null, "Show the query for the pictures"));
}

export default {
  name: "Outfit boards",
  defaults: () => ({ rank: "popular", pictures: "photos" }),
  controls: () => [
    occasionPills(["", "Any"]),
    filters(),
    row(select("pictures", "Draw with", plain("photos", "sketches")), detail("Split by", null), rankAtOccasion()),
  ],
  heading: (state) => `Outfit boards: ${sliceName(state)}`,
  results: (state) => [
    sliceSize(state),
    outfits(state, {
      title: "Boards",
      lede: `Each outfit with its usual shoes and bag. A garment is cut from a photo if one shows it cleanly, and else
        sketched in its commonest color. Click a name to see the looks.`,
      first: 10,
      draw: (found) => drawBoards(found, state),
    }),
  ],
};
