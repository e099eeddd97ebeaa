import { commonOccasions, gender, occasionPills, phrased, row, select } from "../controls/controls.js";
import { wordsBox } from "../controls/garments.js";
import { action, html } from "../dom.js";
import { dropZone, photo, shownPhoto } from "../photos/photo.js";
import { advice } from "../results/advice.js";
import { sketch, swatch } from "../sketches/swatches.js";
import { changeControls } from "../state.js";
import { attributesOf, capital, categoryOf, dimensionsOn, kindName, members, phraseOf } from "../vocabulary.js";
import { sliceName, styleName, taxonomy, valueName } from "../vocabulary.js";

/** A link, or Back, may name another outfit than the photo's. */
const isInPhoto = (wearing = "") => photo?.chosen.wearing === wearing;

const colorsOf = (category) => dimensionsOn(category).find(({ name }) => name === "color")?.values ?? [];

/** A `select` that changes the outfit, and not a filter. */
function choice(id, label, options, chosen, take) {
  const labelled = select(id, label, options)({ [id]: chosen });
  Object.assign(labelled.control, { id, onchange: ({ target }) => take(target.value) });
  return labelled;
}

const categories = () => taxonomy.groups.map((group) => [capital(kindName(group)), phrased(members(group))]);

/** The details that were read go with a wrong category, but for its colour. */
function withCategory(key, category) {
  const { color } = attributesOf(key);
  return colorsOf(category).some(({ name }) => name === color) ? `${category}|color=${color}` : category;
}

/** With no `value`, the garment loses that attribute. */
function withAttribute(key, dimension, value) {
  const [category, ...rest] = key.split("|").filter((part) => !part.startsWith(`${dimension}=`));
  return [category, value && `${dimension}=${value}`, ...rest].filter(Boolean).join("|");
}

/** All that was read of a garment counts in its score, so each detail is shown and can be removed. */
function details(key, take) {
  const button = ([dimension, value]) => {
    const words = valueName(dimension, value);
    return action(`${words} ×`, () => take(withAttribute(key, dimension)), { "aria-label": `Not ${words}` });
  };
  const others = Object.entries(attributesOf(key)).filter(([dimension]) => dimension !== "color");
  return others.length && html("p", { class: "actions" }, others.map(button));
}

function editor({ wearing }) {
  const keys = wearing?.split("+") ?? [];
  function change(changed) {
    if (isInPhoto(wearing)) photo.chosen.wearing = changed.join("+");
    changeControls({ wearing: changed.join("+") });
  }
  function line(key, at) {
    const [category, name] = [categoryOf(key), styleName(key)];
    const colors = [["", "Any"], ...phrased(colorsOf(category))];
    const isCategory = members(category)[0]?.name === category && !phraseOf(key);
    const kinds = [...(isCategory ? [] : [[key, capital(name)]]), ...categories()];
    return html(
      "li",
      {},
      swatch(key),
      choice(`kind-${at}`, `Garment ${at + 1}`, kinds, isCategory ? category : key, (one) =>
        change(keys.with(at, withCategory(key, one))),
      ),
      colors.length > 1 &&
        choice(`color-${at}`, `Color of garment ${at + 1}`, colors, attributesOf(key).color, (one) =>
          change(keys.with(at, withAttribute(key, "color", one))),
        ),
      action("Remove", () => change(keys.toSpliced(at, 1)), { "aria-label": `Remove ${name}` }),
      details(key, (changed) => change(keys.with(at, changed))),
    );
  }
  const add = (key) => change([...keys, key]);
  return html(
    "section",
    { class: "panel outfit", "aria-label": "Your outfit" },
    html("h2", {}, "Your outfit"),
    html("p", { class: "lede" }, keys.length ? "Correct what is misread or missing." : "Or list it without a photo."),
    html("ol", {}, keys.map(line)),
    html(
      "div",
      { class: "row" },
      choice("add", "Add a garment", [["", "Choose…"], ...categories()], "", add),
      wordsBox("add-words", "Or in any words", add),
    ),
  );
}

/** A choice of Who is never overruled. Without one, a man should not be advised as a woman would be. */
const guessedGender = (state) => (!state.gender && isInPhoto(state.wearing) && photo.chosen.gender) || undefined;

function adviceFor(state) {
  const guessed = { gender: guessedGender(state) };
  const words = `Compared with ${sliceName(guessed)}, which is the model’s guess from the photo. “Who” changes that.`;
  return guessed.gender ? [html("p", { class: "size" }, words), advice({ ...state, ...guessed })] : advice(state);
}

const who = (state) => gender("", guessedGender({ wearing: state.wearing }) && "As in the photo")(state);

function results(state) {
  const shown = isInPhoto(state.wearing) ? shownPhoto() : state.wearing && sketch(state.wearing.split("+"));
  return html(
    "div",
    { class: "columns" },
    html("div", { class: shown ? "own" : "inviting" }, shown, dropZone(), state.wearing && editor(state)),
    html("div", {}, state.wearing ? adviceFor(state) : editor(state)),
  );
}

export default {
  name: "Check my outfit",
  defaults: () => ({ occasion: commonOccasions()[0] }),
  // A photo may have been read while another view was shown.
  enter: (state) => ({ ...state, wearing: state.wearing ?? photo?.chosen.wearing }),
  controls: () => [occasionPills(), row(who)],
  heading: (state) => `Check my outfit: ${sliceName(state)}`,
  results,
};
