// Shows the view that the URL names, and keeps the two in step.

import { hasToken, keepToken, TokenNeeded } from "./api/server.js";
import { FILTERS, unprefixed } from "./controls/controls.js";
import { clearControls, drawControls, form } from "./controls/form.js";
import { failure, html, note, retry, show } from "./dom.js";
import { showLooks } from "./photos/looks.js";
import { addressOf, goTo, readState } from "./state.js";
import boards from "./views/boards.js";
import catalogue from "./views/catalogue.js";
import check from "./views/check.js";
import compare from "./views/compare.js";
import matching from "./views/matching.js";
import network from "./views/network.js";
import similar from "./views/similar.js";
import teach from "./views/teach.js";
import trends from "./views/trends.js";
import wear from "./views/wear.js";
import { known, loadVocabulary } from "./vocabulary.js";

// A view has a `name`, and gives its `defaults`, `controls`, `heading` and `results`. If the graph cannot
// answer it at all, `lacking` says why. `enter` and `leave` may change the state that passes between views.
const VIEWS = new Map(
  Object.entries({ wear, boards, matching, network, trends, compare, check, similar, catalogue, teach }),
);
const [nav, heading, results] = ["nav", "h1", "#results"].map((one) => document.querySelector(one));

// These pass from view to view in the URL, but a view is given only those that its controls show.
const SHARED = [...FILTERS, "category", "by", "pooled", "rank"];

let drawn;

function current() {
  const { view: name, looks, side, whole, ...given } = readState();
  const view = VIEWS.get(name) ?? wear;
  const asked = { ...view.defaults?.(), ...given };
  const controls = html(
    "form",
    {},
    view.controls().map((control) => control(asked)),
  );
  const own = Object.entries(asked).filter(([key]) => !SHARED.includes(key));
  const state = Object.fromEntries([...own, ...new FormData(controls)].filter(([, value]) => value));
  return { view, controls, looks, side, whole, state };
}

function draw() {
  const { view, controls, state, looks, side, whole } = current();
  [...VIEWS].forEach(([name, one], at) => {
    nav.children[at].href = addressOf(stateIn(name));
    nav.children[at].ariaCurrent = one === view ? "page" : null;
  });
  drawControls(view, controls);
  const showing = view.name + JSON.stringify(state);
  if (showing !== drawn) {
    drawn = showing;
    document.title = `${view.heading(state)} · fkg`;
    show(heading, view.heading(state));
    const lacking = view.lacking?.();
    form.hidden = Boolean(lacking);
    show(results, lacking ? note(lacking) : view.results(state));
  }
  showLooks(looks, side ? unprefixed(state, side) : state, whole);
}

/** The keyboard's focus goes back to the element with its id, or else to the heading. */
function drawAfresh() {
  const { id } = document.activeElement;
  drawn = undefined;
  clearControls();
  draw();
  (document.getElementById(id) ?? heading).focus({ preventScroll: true });
}

/** All that was chosen comes along, also through a view that has no use for it. */
function stateIn(name) {
  const state = readState();
  const [from, to] = [VIEWS.get(state.view), VIEWS.get(name)];
  if (from === to) return state;
  const left = from?.leave?.(state) ?? state;
  return { ...(to.enter?.(left) ?? left), view: name };
}

const follow = (name) => (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  goTo(stateIn(name));
};

function askForToken(answer) {
  const input = html("input", { type: "password", required: true, autocomplete: "current-password" });
  const onsubmit = (event) => {
    event.preventDefault();
    answer(input.value.trim());
  };
  show(heading, "This server has a token");
  const label = html("label", { class: "control" }, html("span", {}, "FKG_TOKEN"), input);
  show(
    results,
    hasToken() && failure(new Error("That is not the server’s token.")),
    html("form", { class: "row", onsubmit }, label, html("button", { class: "action" }, "Open")),
  );
  input.focus();
}

async function signIn() {
  try {
    await loadVocabulary();
  } catch (error) {
    if (!(error instanceof TokenNeeded)) throw error;
    keepToken(await new Promise(askForToken));
    await signIn();
  }
}

function start() {
  if (!known.looks) {
    show(heading, "The graph is empty");
    return show(results, note("Run ", html("code", {}, "fkg ingest FOLDER"), " on some photos, and reload this page."));
  }
  nav.append(...[...VIEWS].map(([name, view]) => html("a", { onclick: follow(name) }, view.name)));
  addEventListener("statechange", draw);
  addEventListener("pagechange", drawAfresh);
  addEventListener("popstate", draw);
  // The first page is about the commonest occasion. It goes into the URL, since it can change with the data.
  if (!location.search) history.replaceState(null, "", addressOf({ view: "wear", occasion: known.occasions[0]?.name }));
  draw();
}

signIn().then(start, (error) => show(results, failure(error), retry(() => location.reload())));
