// An outfit's score at an occasion, and what to add or swap.

import { html, note } from "./dom.js";
import { field, query, queryEach, sliceOf, STYLE, styleInput } from "./graphql.js";
import { signed } from "./numbers.js";
import { panel, queryButton, sliceSize } from "./panel.js";
import { styleChip } from "./ranking.js";
import { ask } from "./server.js";
import { briefName, capital, categoryOf, CLOTHING, groupOf, styleName } from "./vocabulary.js";

// A score nearer to 0 than this, or a smaller gain, says little.
const CLEAR = 0.1;
const SWAPPED_GROUPS = [...CLOTHING, "shoes"];

const chip = (key) => styleChip({ key, name: styleName(key) });

const because = (reasons) =>
  reasons.map(({ text, effect }) => html("small", { class: effect < 0 ? "against" : "for" }, capital(text)));

const scores = (outfits, slice) =>
  field(
    "scoreOutfits",
    { outfits: outfits.map((keys) => keys.map(styleInput)), ...slice },
    "score reasons { text effect }",
  );

const completion = (keys, values) =>
  field(
    "completeOutfit",
    { wearing: keys.map(styleInput), by: ["color"], ...values },
    field("suggestions", {}, STYLE, "fit { score reasons { text effect } }"),
  );

function gauge(score, [good, bad, neither]) {
  const words = score > CLEAR ? good : score < -CLEAR ? bad : neither;
  return [
    html("p", { class: "verdict" }, html("strong", {}, signed(score)), words),
    html("span", { class: "gauge", style: { "--score": `${50 + 50 * Math.tanh(score)}%` } }),
  ];
}

/** An outfit's score is its garments' mean fit to the occasion, which each has alone, plus their fit to each other. */
function verdict([whole, ...alone], keys) {
  const fit = d3.mean(alone, ({ score }) => score);
  const neither = alone.some(({ reasons }) => reasons.length) ? "Neutral for" : "Too little is known about";
  const reasons = d3
    .sort(
      alone.flatMap((one) => one.reasons),
      ({ effect }) => -Math.abs(effect),
    )
    .slice(0, 3);
  const pairings = whole.reasons.filter(
    ({ text }) => !alone.some((one) => one.reasons.some((its) => its.text === text)),
  );
  return [
    html("p", {}, keys.map(chip)),
    gauge(
      fit,
      ["A good fit for", "Unusual for", neither].map((words) => `${words} this occasion`),
    ),
    because(reasons),
    keys.length > 1 && gauge(whole.score - fit, ["Often worn together", "Seldom worn together", "An ordinary mix"]),
    because(pairings),
  ];
}

function additions({ suggestions }) {
  const fitting = suggestions.filter(({ fit }) => fit.score > 0 && fit.reasons[0]?.effect > 0);
  const varied = d3.groups(fitting, ({ style }) => categoryOf(style.key)).map(([, [best]]) => best);
  const entry = ({ style, fit }) => html("li", {}, styleChip(style), because(fit.reasons.slice(0, 1)));
  return varied.length
    ? html("ol", { class: "advice additions" }, varied.slice(0, 4).map(entry))
    : note("Nothing stands out to add.");
}

const covers = (key, broader) => broader.split("|").every((part) => key.split("|").includes(part));

/**
 * A swap gains what it adds to the outfit's score, and to the one garment's. By the outfit's score alone, shorts
 * would stay at a funeral because they go so well with the T-shirt.
 */
async function swaps(keys, swappable, completions, slice) {
  const options = swappable
    .flatMap((old, at) => completions[at].suggestions.map(({ style }) => ({ old, style })))
    .filter(({ old, style }) => !covers(old, style.key));
  const swapped = ({ old, style }) => keys.map((key) => (key === old ? style.key : key));
  const graphql = query(
    `asWorn: ${scores([keys, ...swappable.map((old) => [old])], slice)}`,
    `swapped: ${scores(options.map(swapped), slice)}`,
    `alone: ${scores(
      options.map(({ style }) => [style.key]),
      slice,
    )}`,
  );
  const [[whole, ...olds], outfits, news] = Object.values(await ask(graphql));
  const gains = options.map(({ old, style }, at) => ({
    old,
    style,
    gain: outfits[at].score - whole.score + news[at].score - olds[swappable.indexOf(old)].score,
    reasons: [...news[at].reasons, ...outfits[at].reasons].filter(({ effect }) => effect > 0).slice(0, 1),
  }));
  const better = d3.sort(
    gains.filter(({ gain }) => gain > CLEAR),
    ({ gain }) => -gain,
  );
  const best = d3.groups(better, ({ old }) => old).map(([, [first]]) => first);
  const entry = ({ old, style, reasons }) =>
    html("li", {}, `Instead of the ${briefName(old)}: `, styleChip(style), because(reasons));
  return [
    best.length ? html("ol", { class: "advice" }, best.map(entry)) : note("No swap would clearly do better."),
    queryButton(graphql, null, "Show the query for the scores"),
  ];
}

export function advice(state) {
  const [keys, slice] = [state.wearing.split("+"), sliceOf(state)];
  const swappable = keys.filter((key) => SWAPPED_GROUPS.includes(groupOf(key)));
  const rivals = (old) =>
    completion(
      keys.filter((key) => key !== old),
      { ...slice, category: groupOf(old), first: 8 },
    );
  return [
    sliceSize(state),
    panel({
      title: "Score",
      lede: "How usual the garments are at this occasion, and with each other. 0 is neutral.",
      graphql: query(scores([keys, ...keys.map((key) => [key])], slice)),
      draw: (found) => verdict(found, keys),
    }),
    panel({
      title: "Add",
      lede: "What people wear with garments like these.",
      graphql: query(completion(keys, { ...slice, first: 20 })),
      draw: additions,
    }),
    swappable.length &&
      panel({
        title: "Swap",
        lede: "What would suit the occasion or the rest better, the largest gain first.",
        graphql: queryEach(swappable, rivals),
        draw: (...completions) => swaps(keys, swappable, completions, slice),
      }),
  ];
}
