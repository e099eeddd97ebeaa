// The panel of the outfits in a slice.

import { cypherFor } from "./cypher.js";
import { html } from "./dom.js";
import { dimensionsOf, field, query, sliceOf, SUPPORT } from "./graphql.js";
import { panel, tooFew } from "./panel.js";
import { spoken } from "./vocabulary.js";

/** Few outfits repeat down to their colours in a small graph, so those of bare categories fill the room that is left. */
export function outfits(state, { first, draw, ...words }) {
  const by = dimensionsOf(state.by);
  const asked = (name, by) => field(name, { ...sliceOf(state), by, rank: state.rank, first }, "key name", SUPPORT);
  async function both(found, bare = []) {
    const rest = bare.slice(0, first - found.length);
    if (!found.length && !rest.length) return tooFew();
    const heading = () => html("h3", { class: "divider" }, `In any ${by.map(spoken).join(" and ")}`);
    return Promise.all([found.length && draw(found), rest.length && heading(), rest.length && draw(rest)]);
  }
  return panel({
    graphql: query(asked("outfits", by), by ? asked("bare: outfits") : []),
    cypher: cypherFor("outfits", state, { first }, Boolean(state.occasion)),
    draw: both,
    ...words,
  });
}
