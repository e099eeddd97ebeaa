// The panel of the outfits in a slice.

import { cypherFor } from "../api/cypher.js";
import { dimensionsOf, field, query, sliceOf, styleInput, SUPPORT } from "../api/graphql.js";
import { listed, panel, standingOut } from "../panel.js";
import { colorings, outfitColors } from "../sketches/colors.js";

/** `draw` takes the outfits. Each has the key to draw it by in `drawn`: a bare one's is its commonest colouring. */
export function outfits(state, { first, draw, ...words }) {
  const by = dimensionsOf(state.by);
  const [{ rank }, wearing] = [state, state.category && styleInput(state.category)];
  const ranked = field("outfits", { ...sliceOf(state), wearing, by, rank, first }, "key name", SUPPORT);
  return panel({
    graphql: query(ranked, by ? [] : outfitColors(state, wearing)),
    cypher: cypherFor("outfits", state, { first }, Boolean(state.occasion) && !by && !wearing),
    rows: (found) => standingOut(found, rank),
    draw(found, colors) {
      const colored = colorings(colors);
      const drawable = found.map((one) => ({ ...one, rank, drawn: colored(one.key)[0] ?? one.key }));
      return listed(drawable, rank, draw);
    },
    ...words,
  });
}
