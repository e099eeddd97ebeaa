// An outfit's scores at an occasion, and what to add, swap or leave off, all as the API gives them.

import { field, query, sliceOf, STYLE, styleInput } from "../api/graphql.js";
import { html, note, warning } from "../dom.js";
import { signed } from "../numbers.js";
import { panel, sliceSize } from "../panel.js";
import { briefName, capital } from "../vocabulary.js";
import { styleChip } from "./ranking.js";

// A score nearer to 0 than this reads as neutral. The API has the same limit for a garment that is out of place.
export const CLEAR = 0.25;
// The API ranks all that could be added. Below this score, the outfit is as good without it.
const WORTH_ADDING = 0.5;
const REASONS = "reasons { text effect basis }";
const SCORE = `{ score abstention ${REASONS} }`;

export const because = (reasons) =>
  reasons.map(({ text, effect }) => html("small", { class: effect < 0 ? "against" : "for" }, capital(text)));

function gauge({ score, reasons }, good, bad, neither) {
  const words = score > CLEAR ? good : score < -CLEAR ? bad : neither;
  return [
    html("p", { class: "verdict" }, html("strong", {}, signed(score)), words),
    html("span", { class: "gauge", style: { "--score": `${50 + 50 * Math.tanh(score)}%` } }),
    because(reasons),
  ];
}

const scores = ({ occasion, together }, garments) => [
  occasion.abstention
    ? [warning(occasion.abstention), because(occasion.reasons.filter(({ basis }) => basis === "RULE"))]
    : gauge(occasion, ...["A good fit for", "Unusual for", "Neutral for"].map((words) => `${words} this occasion`)),
  garments > 1 && gauge(together, "Often worn together", "Seldom worn together", "An ordinary mix"),
];

/** A garment gets one piece of advice. Additions wait for the swaps, since they go with what is worn now. */
function changesOf({ suggestions }, swaps, removals) {
  const unswapped = removals.filter(({ style }) => !swaps.some(({ replaces }) => replaces.key === style.key));
  const additions = swaps.length ? [] : suggestions.filter(({ fit }) => fit.score >= WORTH_ADDING);
  const inFavour = ({ effect }) => effect > 0;
  return [
    ...swaps.map(({ replaces, ...swap }) => ({ change: `Swap the ${briefName(replaces.key)} for`, ...swap })),
    ...unswapped.map((removal) => ({ change: "Leave off", ...removal })),
    ...additions.map(({ style, fit }) => ({ change: "Add", style, reasons: fit.reasons.filter(inFavour) })),
  ];
}

function changes(...answers) {
  const entry = ({ change, style, reasons }) =>
    html("li", {}, `${change} `, styleChip(style), because(reasons.slice(0, 1)));
  const found = changesOf(...answers);
  if (found.length) return html("ol", { class: "advice" }, found.map(entry));
  return note(answers[0].abstention ? "Too little is known to give advice." : "No change would clearly improve it.");
}

export function advice(state) {
  const keys = state.wearing.split("+");
  const outfit = { wearing: keys.map(styleInput), ...sliceOf(state) };
  const additions = { ...outfit, by: ["color"], first: 3 };
  return [
    sliceSize(state),
    panel({
      title: "Score",
      lede: "How usual the garments are at this occasion, and with each other. 0 is neutral.",
      graphql: query(field("outfitFit", outfit, `occasion ${SCORE}`, `together ${SCORE}`)),
      draw: (fit) => scores(fit, keys.length),
    }),
    panel({
      title: "Advice",
      lede: "What to swap, leave off or add. Click a garment to see who wears it.",
      graphql: query(
        field("completeOutfit", additions, "abstention", field("suggestions", {}, STYLE, `fit { score ${REASONS} }`)),
        field("swaps", outfit, "replaces { key }", STYLE, REASONS),
        field("leaveOff", outfit, STYLE, REASONS),
      ),
      draw: changes,
      rows: changesOf,
    }),
  ];
}
