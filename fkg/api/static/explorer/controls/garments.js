// The controls that choose a garment, from a list or in any words, and those that split it.

import { dimensionsOf, field, query, styleInput } from "../api/graphql.js";
import { ask } from "../api/server.js";
import { failure, html, show } from "../dom.js";
import { changeState } from "../state.js";
import { attributesOf, capital, categoryOf, dimensionsOn, kindName, members } from "../vocabulary.js";
import { phraseOf, spoken, fullName, taxonomy } from "../vocabulary.js";
import { labelled, onlyIf, phrased, select } from "./controls.js";

/** Whether a key is a category or group alone, with no attribute or phrase. */
export const isBare = (key = "") => !key.includes("|");

/** The arguments that say which styles a question lists. */
export const listingOf = ({ category: key, by, pooled }) => ({
  ...(isBare(key) ? { category: key } : { style: styleInput(key) }),
  by: dimensionsOf(by),
  acrossCategories: pooled && true,
});

/** The garment is any style's key, and one that the list lacks is added to it. */
export const garment = (name = "category", label = "Garment", nothing = "Everything") =>
  select(name, label, ({ [name]: key }) => [
    ["", nothing],
    ...(isBare(key) ? [] : [[key, capital(fullName(key)) + (phraseOf(key) ? " (estimate)" : "")]]),
    ["clothing", "Any clothing"],
    ...taxonomy.groups.map((group) => [
      capital(kindName(group)),
      [[group, `Any ${kindName(group)}`], ...phrased(members(group))],
    ]),
  ]);

export const garmentSuffix = ({ category: key }) => (key ? ` (${fullName(key)})` : "");

let concepts;

/** The concepts that some look wears are suggested. A graph with no embeddings has none. */
async function suggest(list) {
  concepts ??= ask("{ concepts { style { name } looks } }").catch(() => ({ concepts: [] }));
  const worn = (await concepts).concepts.filter(({ looks }) => looks);
  show(
    list,
    worn.map(({ style }) => html("option", { value: style.name })),
  );
}

/** The key of the style that the server takes some words to mean. */
export const understand = async (text) =>
  (await ask(query(field("understand", { style: { text } }, "key")))).understand.key;

/** A box for any words. `take` is given their style's key. */
export function wordsBox(id, label, take) {
  const [list, status] = [html("datalist", { id: `${id}-concepts` }), html("small", { role: "status" })];
  async function onchange(event) {
    event.stopPropagation();
    const text = input.value.trim();
    if (!text) return show(status);
    show(status, "Reading…");
    const answer = await understand(text).catch((error) => error);
    if (input.value.trim() !== text || !input.isConnected) return;
    if (answer instanceof Error) return show(status, failure(answer));
    show(status);
    input.value = "";
    take(answer);
  }
  const attributes = { id, list: list.id, placeholder: "red cargo pants", autocomplete: "off", enterkeyhint: "search" };
  const input = html("input", { ...attributes, onchange, onfocus: () => suggest(list) });
  return html("div", { class: "words" }, labelled(label, input), list, status);
}

export const inWords =
  (name = "category", label = "Or in any words") =>
  () =>
    wordsBox(`${name}-words`, label, (key) => changeState({ [name]: key }));

/** The dimensions that a garment has and does not fix, and colour with pattern. */
function splitsOf(key) {
  const open = key ? dimensionsOn(categoryOf(key)).filter(({ name }) => !attributesOf(key)[name]) : taxonomy.dimensions;
  const names = open.map(({ name }) => name);
  return ["color", "pattern"].every((name) => names.includes(name)) ? [...names, "color,pattern"] : names;
}

/** `of` names the entry of the state with the garment that is split. A split that does not apply is left out. */
export const detail =
  (label = "Split by", of = "category") =>
  (state) => {
    const splits = splitsOf(state[of]);
    const named = (by) => [by, capital(spoken(by).replace(",", " and "))];
    // A link may have any dimensions, in any order.
    const by = dimensionsOf(state.by)?.every((one) => splits.includes(one)) ? state.by : "";
    const offered = select("by", label, [["", "Nothing"], ...splits.map(named)]);
    return onlyIf(() => splits.length, offered)({ by });
  };

/** It takes one dimension, and more than one category. */
export const pooling = () =>
  onlyIf(
    ({ category, by = "," }) =>
      !by.includes(",") && splitsOf(category).includes(by) && isBare(category) && members(category ?? "clothing")[1],
    select("pooled", "Categories", [
      ["", "Each apart"],
      ["yes", "All together"],
    ]),
  );
