// One question to the API: its heading, its answer in every state, and "Show the query".

import { field, query, sliceOf, styleInput } from "./api/graphql.js";
import { ask, askInFull, TokenNeeded } from "./api/server.js";
import { awaiting, failure, html, note, retry, show, warning } from "./dom.js";
import { downloads } from "./downloads.js";
import { counted, DISTINCTIVE, percent, THIN_SLICE } from "./numbers.js";
import { changeControls } from "./state.js";
import { capital, known, NEEDS, withArticle } from "./vocabulary.js";

export const tooFew = () => note("Nothing here was seen in two posts or more. Try fewer filters, or no split.");

/** The API's distinctive order runs on into what is worn as much as usual, and less. */
export const standingOut = (found, rank) =>
  found.filter(({ support }) => rank !== "distinctive" || support.distinctiveness >= DISTINCTIVE);

/** Draws a ranking, or says why it is empty. It can rest on far fewer looks than its slice has. */
export function listed(found, rank, draw) {
  if (!found.length) return tooFew();
  const kept = standingOut(found, rank);
  if (!kept.length) return note("Nothing here is clearly worn more than usual. “Popular” shows what is worn.");
  const total = d3.max(kept, ({ support }) => support.total);
  const thin = total < THIN_SLICE && warning(`Too thin to trust: this list rests on only ${counted(total, "look")}.`);
  return Promise.resolve(draw(kept)).then((drawn) => [thin, drawn]);
}

const listing = (language, text) => [html("h3", {}, language), html("pre", { tabindex: 0, class: language }, text)];

export function queryButton(graphql, cypher, label = "Show the query") {
  const body = html("div");
  const consoleLink = html("a", { href: `graphql#${new URLSearchParams({ query: graphql })}` }, "Open in the console");
  const fill = () =>
    show(
      body,
      listing("GraphQL", graphql),
      consoleLink,
      cypher && awaiting(cypher().then((text) => listing("Cypher", text))),
    );
  return html("details", { class: "query" }, html("summary", { onclick: fill }, label), body);
}

/** A page that is loaded again asks for the token. */
const failed = (error) => [
  failure(error),
  retry(() => (error instanceof TokenNeeded ? location.reload() : changeControls({}))),
];

export const estimateWarning = () =>
  html("p", { class: "estimate" }, "These numbers are an estimate: a model judges whether the words fit each photo.");

/**
 * `draw` and `rows` take the answers of the query's fields, in order. `rows` gives the objects that make the CSV
 * file, which by default are the first answer. A panel with no rows has no downloads.
 */
export function panel({ title, lede, graphql, cypher, draw, rows = (first) => first }) {
  async function answer() {
    const { data, estimated } = await askInFull(graphql);
    const answers = Object.values(data);
    // It is made at each download, since "Show more" adds to an answer.
    const table = () => [rows(...answers)].flat().map((row) => (estimated ? { ...row, estimated } : row));
    return [estimated && estimateWarning(), await draw(...answers), table().length && downloads(title, table)];
  }
  return html(
    "section",
    { class: "panel", "aria-label": title },
    html("h2", {}, title),
    queryButton(graphql, cypher),
    html("p", { class: "lede" }, lede),
    awaiting(answer().catch(failed)),
  );
}

/** Why a filter may have left so few looks. */
function missingFacts(state) {
  const needed = new Set(Object.entries(NEEDS).flatMap(([filter, fact]) => (state[filter] ? [fact] : [])));
  return [...needed]
    .filter((fact) => known[fact] < 0.5)
    .map((fact) => ` ${percent(known[fact])} of all looks have a known ${fact.replace("Group", "")}.`);
}

/** How much an answer rests on, and a warning if that is too little. `name` tells one slice from another. */
export function sliceSize(state, name) {
  const { category: key } = state;
  const sentence = (words) => capital(name ? `${name}: ${words}` : words);
  const describe = ({ coverage: { looks, posts, authors }, whatToWear: [worn] = [] }) => {
    const by = authors < posts ? ` by ${counted(authors, "author")}` : "";
    const { count = 0, posts: wornIn = 0 } = worn?.support ?? {};
    const size = key
      ? `${counted(count, "look")} with ${withArticle(key)} in ${counted(wornIn, "post")}, of ${counted(looks, "look")}`
      : `${counted(looks, "look")} in ${counted(posts, "post")}${by}`;
    if ((key ? wornIn : posts) >= THIN_SLICE) return html("p", { class: "size" }, sentence(`based on ${size}.`));
    return warning(sentence(looks ? `too thin to trust: only ${size}.` : "no look passes these filters."), missingFacts(state));
  };
  const garment = key && { style: styleInput(key), ...sliceOf(state), minCount: 1 };
  const graphql = query(
    field("coverage", sliceOf(state), "looks posts authors"),
    key ? field("whatToWear", garment, "support { count posts }") : [],
  );
  // The panels show any error, and they ask about the same slice.
  const described = ask(graphql).then(describe, () => null);
  return Object.assign(awaiting(described, "\u00a0"), { className: "slice-size" });
}
