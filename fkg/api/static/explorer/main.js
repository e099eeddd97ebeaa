// Shows the view that the URL names, and keeps the two in step.

import { FILTERS, unprefixed } from "./controls.js";
import { failure, html, note, show } from "./dom.js";
import { showLooks } from "./looks.js";
import { hasToken, keepToken, TokenNeeded } from "./server.js";
import { addressOf, changeState, goTo, readState } from "./state.js";
import boards from "./views/boards.js";
import check from "./views/check.js";
import compare from "./views/compare.js";
import matching from "./views/matching.js";
import network from "./views/network.js";
import trends from "./views/trends.js";
import wear from "./views/wear.js";
import { known, loadVocabulary } from "./vocabulary.js";

// A view has a `name`, and gives its `defaults`, `controls`, `heading` and `results`. If the graph cannot
// answer it at all, `lacking` says why.
const VIEWS = new Map(Object.entries({ wear, boards, matching, network, trends, compare, check }));
const [nav, heading, form, results] = ["nav", "h1", "#controls", "#results"].map((one) => document.querySelector(one));

let drawn;

function current() {
  const { view: name, looks, side, whole, ...given } = readState();
  const view = VIEWS.get(name) ?? wear;
  return { view, looks, side, whole, state: { ...view.defaults?.(), ...given } };
}

function drawResults() {
  const { view, state, looks, side, whole } = current();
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

function drawPage() {
  const { view, state } = current();
  const link = ([name, one]) =>
    html(
      "a",
      { href: addressOf({ view: name }), "aria-current": one === view && "page", onclick: follow(name) },
      one.name,
    );
  show(nav, [...VIEWS].map(link));
  show(
    form,
    view.controls().map((control) => control(state)),
  );
  drawResults();
  // On a phone, the occasions are one row that scrolls.
  const chosen = form.querySelector(".occasion :checked")?.parentElement;
  chosen?.parentElement.scrollTo(chosen.offsetLeft - innerWidth / 2, 0);
}

/** The keyboard's focus goes back to the element with its id, or else to the heading. */
function drawAfresh() {
  const { id } = document.activeElement;
  drawn = undefined;
  drawPage();
  (document.getElementById(id) ?? heading).focus({ preventScroll: true });
}

/** The filters that were chosen come along, if the next view has them too. */
const follow = (name) => (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const next = html(
    "form",
    {},
    VIEWS.get(name)
      .controls()
      .map((control) => control({})),
  );
  const carried = Object.entries(readState()).filter(([key]) => FILTERS.includes(key) && next.elements[key]);
  goTo({ view: name, ...Object.fromEntries(carried) });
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
  form.addEventListener("submit", (event) => event.preventDefault());
  // All of the form goes into the URL, since its defaults can change with the data.
  form.addEventListener("change", () => changeState(Object.fromEntries(new FormData(form))));
  addEventListener("statechange", drawResults);
  addEventListener("pagechange", drawAfresh);
  addEventListener("popstate", drawPage);
  drawPage();
}

signIn().then(start, (error) => show(results, failure(error)));
