// Keeps the form of controls in step with the URL.

import { show } from "../dom.js";
import { changeState } from "../state.js";

export const form = document.getElementById("controls");

// The view that the form was drawn for, and the markup that each of its controls was last meant to have.
let drawn = {};
// The input whose change is being drawn.
let changing;

export const clearControls = () => (drawn = {});

/** Within a view, only the controls that differ are replaced, so that typing and the focus go on. */
export function drawControls(view, fresh) {
  const [before, after] = [form, fresh].map((one) => [...one.querySelectorAll(".control, .pills, .clear")]);
  const markups = after.map((control) => control.outerHTML);
  if (view === drawn.view && markups.length === drawn.markups.length) {
    const stays = (control, at) => markups[at] === drawn.markups[at] || control.contains(changing);
    before.forEach((control, at) => stays(control, at) || control.replaceWith(after[at]));
  } else show(form, [...fresh.children]);
  drawn = { view, markups };
  // On a phone, the occasions are one row that scrolls.
  const chosen = !changing && form.querySelector(".occasion :checked")?.parentElement;
  if (chosen) chosen.parentElement.scrollTo(chosen.offsetLeft - innerWidth / 2, 0);
}

form.addEventListener("submit", (event) => event.preventDefault());

form.addEventListener("change", ({ target }) => {
  const { name, value, type } = target;
  if (!name || !target.checkValidity()) return;
  // Another country has other cities, and another column other values.
  const dependent = name.replace(/country$/, "city").replace(/column$/, "values");
  changing = target;
  changeState({ [dependent]: "", [name]: value }, type === "date" && name);
  changing = undefined;
});
