// One question to the API: its heading, its answer in every state, and "Show the query".

import { awaiting, failure, html, note, retry, show, warning } from "./dom.js";
import { downloads } from "./downloads.js";
import { field, query, sliceOf } from "./graphql.js";
import { counted, percent, THIN_SLICE } from "./numbers.js";
import { ask, askInFull } from "./server.js";
import { changeControls } from "./state.js";
import { capital, known, NEEDS } from "./vocabulary.js";

export const tooFew = () => note("Nothing here was seen in two posts or more. Try fewer filters, or no split.");

/** Draws a ranking, or says why it is empty. The API's distinctive order runs on into what is worn less than usual. */
export function listed(found, rank, draw) {
  if (!found.length) return tooFew();
  const kept = rank === "distinctive" ? found.filter(({ support }) => support.lift > 1) : found;
  return kept.length ? draw(kept) : note("Nothing here is worn more than elsewhere. “Popular” shows what is worn.");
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

export const estimateWarning = () =>
  warning("An estimate: a model judges from each photo whether these words fit. Check the looks behind the numbers.");

/**
 * `draw` and `rows` take the answers of the query's fields, in order. `rows` gives the objects that make the CSV
 * file, which by default are the first answer. A panel with no rows has no downloads.
 */
export function panel({ title, lede, graphql, cypher, draw, rows = (first) => first }) {
  async function answer() {
    const { data, estimated } = await askInFull(graphql);
    const answers = Object.values(data);
    const table = [rows(...answers)].flat().map((row) => (estimated ? { ...row, estimated } : row));
    return [estimated && estimateWarning(), await draw(...answers), table.length && downloads(title, () => table)];
  }
  return html(
    "section",
    { class: "panel", "aria-label": title },
    html("h2", {}, title),
    queryButton(graphql, cypher),
    html("p", { class: "lede" }, lede),
    awaiting(answer().catch((error) => [failure(error), retry(() => changeControls({}))])),
  );
}

/** How much an answer rests on, and a warning if that is too little. `name` tells one slice from another. */
export function sliceSize(state, name) {
  const sentence = (words) => capital(name ? `${name}: ${words}` : words);
  const describe = ({ coverage: { looks, posts, authors } }) => {
    const by = authors < posts ? ` by ${counted(authors, "author")}` : "";
    const size = `${counted(looks, "look")} in ${counted(posts, "post")}${by}`;
    if (posts >= THIN_SLICE) return html("p", { class: "size" }, sentence(`based on ${size}.`));
    const needed = new Set(Object.entries(NEEDS).flatMap(([filter, fact]) => (state[filter] ? [fact] : [])));
    const gaps = [...needed]
      .filter((fact) => known[fact] < 0.5)
      .map((fact) => ` ${percent(known[fact])} of all looks have a known ${fact.replace("Group", "")}.`);
    return warning(sentence(looks ? `too thin to trust, with only ${size}.` : "no look passes these filters."), gaps);
  };
  // The panels show any error, and they ask about the same slice.
  return awaiting(
    ask(query(field("coverage", sliceOf(state), "looks posts authors"))).then(describe, () => null),
    "\u00a0",
  );
}
