// A list of cards that grows by a page at a time.

import { failure, html, show } from "./dom.js";
import { action } from "./photos/pictures.js";

/** A page has `cards`, and `next`, which fetches the page after it unless it is the last. */
export function pagedCards(first) {
  const [list, status] = [html("ol", { class: "cards tall" }), html("div")];
  const more = action("Show more", showMore);
  let next;

  function add(page) {
    list.append(...page.cards);
    next = page.next;
    more.hidden = !next;
  }

  async function showMore() {
    if (more.ariaBusy) return;
    more.ariaBusy = "true";
    show(status);
    try {
      const page = await next();
      add(page);
      page.cards[0]?.focus();
    } catch (error) {
      show(status, failure(error));
    }
    more.ariaBusy = null;
  }

  add(first);
  return [list, status, more];
}
