// The panel of the outfits in a slice.

import { colorings, outfitColors } from "./colors.js";
import { cypherFor } from "./cypher.js";
import { dimensionsOf, field, query, sliceOf, SUPPORT } from "./graphql.js";
import { listed, panel } from "./panel.js";

/** `draw` takes the outfits. Each has the key to draw it by in `drawn`: a bare one's is its commonest colouring. */
export function outfits(state, { first, draw, ...words }) {
  const by = dimensionsOf(state.by);
  // With no occasion, every outfit is as distinctive as any other.
  const rank = state.occasion ? state.rank : "popular";
  const ranked = field("outfits", { ...sliceOf(state), by, rank, first }, "key name", SUPPORT);
  return panel({
    graphql: query(ranked, by ? [] : outfitColors(state)),
    cypher: cypherFor("outfits", state, { first }, Boolean(state.occasion) && !by),
    draw(found, colors) {
      const colored = colorings(colors);
      const drawable = found.map((one) => ({ ...one, drawn: colored(one.key)[0] ?? one.key }));
      return listed(drawable, rank, draw);
    },
    ...words,
  });
}
