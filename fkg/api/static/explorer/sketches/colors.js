// The colours in which garments and outfits are worn, for an answer that does not name any.

import { field, sliceOf } from "../api/graphql.js";
import { html } from "../dom.js";
import { attributesOf, categoryOf } from "../vocabulary.js";
import { attributeSwatch } from "./swatches.js";

const DOTS = 4;
const ASKED = { by: ["color"], first: 600 };

export const styleColors = (state) =>
  field("colors: whatToWear", { ...sliceOf(state), ...ASKED }, "style { key }", "support { count }");

export const outfitColors = (state, wearing) =>
  field("colors: outfits", { ...sliceOf(state), wearing, ...ASKED, minCount: 1 }, "key", "support { count }");

const bare = (key) => key.split("+").map(categoryOf).sort().join("+");

/** From the answer to one of those, a function that gives a style's or outfit's coloured keys, the commonest first. */
export function colorings(found = []) {
  const keys = d3.sort(found, ({ support }) => -support.count).map((one) => one.key ?? one.style.key);
  const groups = d3.group(keys, bare);
  return (key) => groups.get(bare(key)) ?? [];
}

export function palette(keys) {
  const names = keys.slice(0, DOTS).map((key) => attributesOf(key).color);
  return (
    names.length &&
    html(
      "span",
      { class: "palette", role: "img", title: `Most often ${names.join(", ")}` },
      names.map((name) => attributeSwatch("color", name)),
    )
  );
}
