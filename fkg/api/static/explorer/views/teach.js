import { field, query } from "../api/graphql.js";
import { ask } from "../api/server.js";
import { entry, row } from "../controls/controls.js";
import { understand } from "../controls/garments.js";
import { action, awaiting, html, note, show, warning } from "../dom.js";
import { counted, percent } from "../numbers.js";
import { panel } from "../panel.js";
import { blurWarnings, LOOK, lookCard } from "../photos/looks.js";
import { changeControls, openLooks } from "../state.js";
import { fullName, phraseOf } from "../vocabulary.js";

const CONCEPT = "style { key name } saved answers looks precision";
const [QUESTIONS, LISTED] = [12, 60];
// The most looks that the server gives at once.
const MOST_LOOKS = 100;

// For each concept's key, the looks that were shown and left with no answer. They are not asked about again.
const skipped = new Map();

function summary({ style, saved, answers, looks, precision }) {
  const sure = precision === null ? "" : `, an estimated ${percent(precision)} of them rightly`;
  const taught = saved ? `It is saved, with ${counted(answers, "answer")}.` : "It is not saved yet.";
  return html(
    "p",
    { class: "actions", role: "status" },
    `${counted(looks, "look")} counted as “${style.name}”${sure}. ${taught}`,
    looks && action("See them", () => openLooks([style.key])),
  );
}

/** Two buttons, of which one or none is pressed. `answers` has the pressed one's name for each look. */
function yesOrNo(id, answers) {
  const press = (name) => () => {
    answers.get(id) === name ? answers.delete(id) : answers.set(id, name);
    buttons.forEach((button) => (button.ariaPressed = `${button.textContent === answers.get(id)}`));
  };
  const buttons = ["Yes", "No"].map((name) => action(name, press(name), { "aria-pressed": "false" }));
  return html("p", { class: "actions" }, buttons);
}

function questions({ concept, looks, refusal }, text) {
  if (refusal) return [summary(concept), warning(refusal)];
  const passed = skipped.get(text) ?? [];
  const asked = looks.filter(({ id }) => !passed.includes(id)).slice(0, QUESTIONS);
  const [answers, status] = [new Map(), html("div")];
  const answered = (name) => asked.map(({ id }) => id).filter((id) => answers.get(id) === name);

  async function save() {
    await ask(`mutation ${query(field("teachConcept", { text, yes: answered("Yes"), no: answered("No") }, "saved"))}`);
    skipped.set(text, [...passed, ...answered(undefined)]);
    if (status.isConnected) changeControls({});
  }
  function onclick() {
    if (!status.querySelector("[aria-busy]")) show(status, awaiting(save(), "Saving, and counting all posts again…"));
  }

  const cards = asked.map((look) => lookCard(look, yesOrNo(look.id, answers)));
  return [
    summary(concept),
    blurWarnings([concept.style.key]),
    html("ol", { class: "cards tall questions" }, cards),
    !cards.length && note("No other look has a picture to ask about."),
    status,
    (cards.length || !concept.saved) && action(cards.length ? "Save and show more" : "Save", onclick),
  ];
}

function teaching(text) {
  const first = Math.min(QUESTIONS + (skipped.get(text)?.length ?? 0), MOST_LOOKS);
  return panel({
    title: `Does “${text}” fit?`,
    lede: "The model is least sure of these marked garments. Answer where you can tell, and leave the others.",
    graphql: query(field("teaching", { text, first }, `concept { ${CONCEPT} }`, `looks { ${LOOK} }`, "refusal")),
    draw: (found) => questions(found, text),
    rows: () => [],
  });
}

/** Only the words that the taxonomy lacks can be taught: "ankle boots" of "red ankle boots". */
async function teachingOfWords(text) {
  const key = await understand(text);
  if (phraseOf(key)) return teaching(phraseOf(key));
  const see = action("See the looks", () => openLooks([key]));
  return note(`The model already reads “${fullName(key)}” from each photo, so there is nothing to teach. `, see);
}

function concepts() {
  const listed = (found) =>
    d3.sort(
      found.filter(({ saved, looks }) => saved || looks),
      ({ saved }) => !saved,
      ({ looks }) => -looks,
    );
  const button = ({ style, saved, looks }) =>
    action([style.name, html("small", {}, `${saved ? "saved, " : ""}${counted(looks, "look")}`)], () =>
      changeControls({ concept: style.name }),
    );
  return panel({
    title: "Concepts",
    lede: `A concept is a phrase that a model estimates from the photos. Type your own above, or choose one, and
      sharpen it by answering yes or no.`,
    graphql: query(field("concepts", {}, CONCEPT)),
    draw: (found) =>
      listed(found).length
        ? html("p", { class: "actions" }, listed(found).slice(0, LISTED).map(button))
        : note("No look wears any concept yet."),
    rows: listed,
  });
}

export default {
  name: "Teach",
  controls: () => [row(entry("concept", "Concept", { type: "search", placeholder: "barrel jeans" }))],
  heading: ({ concept }) => (concept ? `Teach a concept: ${concept}` : "Teach a concept"),
  results: ({ concept }) => (concept ? awaiting(teachingOfWords(concept), "Reading…") : concepts()),
};
