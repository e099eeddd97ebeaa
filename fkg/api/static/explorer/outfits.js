// The panel of the outfits in a slice.

import { colorings, outfitColors } from "./colors.js";
import { cypherFor } from "./cypher.js";
import { dimensionsOf, field, query, sliceOf, SUPPORT } from "./graphql.js";
import { panel, tooFew } from "./panel.js";

/** `draw` takes the outfits. Each has the key to draw it by in `drawn`: a bare one's is its commonest colouring. */
export function outfits(state, { first, draw, ...words }) {
  const by = dimensionsOf(state.by);
  const ranked = field("outfits", { ...sliceOf(state), by, rank: state.rank, first }, "key name", SUPPORT);
  return panel({
    graphql: query(ranked, by ? [] : outfitColors(state)),
    cypher: cypherFor("outfits", state, { first }, Boolean(state.occasion) && !by),
    draw(found, colors) {
      const colored = colorings(colors);
      return found.length ? draw(found.map((one) => ({ ...one, drawn: colored(one.key)[0] ?? one.key }))) : tooFew();
    },
    ...words,
  });
}
