// Shows the view that the URL names, and keeps the two in step.

import { changesOf, FILTERS, unprefixed } from "./controls.js";
import { failure, html, note, retry, show } from "./dom.js";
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
// answer it at all, `lacking` says why. `enter` and `leave` may change the state that passes between views.
const VIEWS = new Map(Object.entries({ wear, boards, matching, network, trends, compare, check }));
const [nav, heading, form, results] = ["nav", "h1", "#controls", "#results"].map((one) => document.querySelector(one));

// These pass from view to view in the URL, but a view is given only those that its controls show.
const SHARED = [...FILTERS, "category", "by", "pooled", "rank"];

let drawn;
// The markup that each control of the form was last meant to have.
let markups = [];
// The input whose change is being drawn.
let changing;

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

/** Replaces only the controls that another's change has changed, so that typing and the focus go on. */
function drawControls(controls) {
  const [before, after] = [form, controls].map((one) => [...one.querySelectorAll(".control, .pills, .clear")]);
  const marked = after.map((control) => control.outerHTML);
  if (marked.length !== markups.length) show(form, [...controls.children]);
  else
    before.forEach(
      (control, at) => marked[at] === markups[at] || control.contains(changing) || control.replaceWith(after[at]),
    );
  markups = marked;
}

function draw() {
  const { view, controls, state, looks, side, whole } = current();
  [...VIEWS].forEach(([name, one], at) => {
    nav.children[at].href = addressOf(stateIn(name));
    nav.children[at].ariaCurrent = one === view ? "page" : null;
  });
  drawControls(controls);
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
  markups = [];
  show(form);
  draw();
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

function change({ target }) {
  if (!target.name || !target.checkValidity()) return;
  changing = target;
  changeState(changesOf(target), target.type === "date" && target.name);
  changing = undefined;
}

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
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("change", change);
  addEventListener("statechange", draw);
  addEventListener("pagechange", drawAfresh);
  addEventListener("popstate", drawPage);
  // The first page is about the commonest occasion. It goes into the URL, since it can change with the data.
  if (!location.search) history.replaceState(null, "", addressOf({ view: "wear", occasion: known.occasions[0]?.name }));
  drawPage();
}

signIn().then(start, (error) => show(results, failure(error), retry(() => location.reload())));
