// The Cypher for an answer that stored edges hold. They are counted by gender, and by no other filter.

import { DISTINCTIVE } from "../numbers.js";
import { sliceOf } from "./graphql.js";
import { readCypher } from "./server.js";

const NOT_STORED = "No stored edge holds this answer. It is counted when it is asked for.";

/** A function that gives the statement with its parameters in place, or else says why there is none. */
export function cypherFor(name, state, parameters = {}, stored = true) {
  const { gender, ...others } = sliceOf(state).among ?? {};
  if (!stored || Object.values(others).some(Boolean)) return async () => `// ${NOT_STORED}`;
  const [order, least] = state.rank === "distinctive" ? ["distinctiveness", DISTINCTIVE] : ["weight", 0];
  const values = { gender: gender || "any", occasion: state.occasion, order, least, ...parameters };
  return async () => (await readCypher(name)).replace(/\$(\w+)/g, (_, parameter) => JSON.stringify(values[parameter]));
}
