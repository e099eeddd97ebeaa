// A list of cards that grows by a page at a time.

import { ask } from "./api/server.js";
import { action, failure, html, show } from "./dom.js";

/**
 * `first` is the first page, and the `nodes` of later pages are added to its own. `nextQuery` takes the latest page and
 * the number of nodes so far, and gives the query for the next page if there is one.
 */
export function pagedCards(first, cardOf, nextQuery) {
  const [list, status] = [html("ol", { class: "cards tall" }), html("div")];
  const more = action("Show more", showMore);
  let next;

  function add(page) {
    const cards = page.nodes.map((node) => cardOf(node));
    list.append(...cards);
    next = nextQuery(page, list.children.length);
    more.hidden = !next;
    return cards;
  }

  async function showMore() {
    if (more.ariaBusy) return;
    more.ariaBusy = "true";
    show(status);
    try {
      const [page] = Object.values(await ask(next));
      first.nodes.push(...page.nodes);
      add(page)[0]?.focus();
    } catch (error) {
      show(status, failure(error));
    }
    more.ariaBusy = null;
  }

  add(first);
  return [list, status, more];
}
