// Builds elements. Strings become text nodes and never markup, which keeps users' text as text.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    // The Content-Security-Policy allows styles only through the object model.
    else if (name === "style") Object.entries(value).forEach((pair) => element.style.setProperty(...pair));
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return show(element, children);
}

/** Replaces an element's content. Lists are flattened, and what is false, null or empty is left out. */
export function show(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const note = (...text) => html("p", { class: "note" }, text);

export const warning = (...text) => html("p", { class: "warning", role: "status" }, text);

export const failure = (error) => html("p", { class: "error", role: "alert" }, error.message);

export const action = (text, onclick, attributes) =>
  html("button", { type: "button", class: "action", onclick, ...attributes }, text);

export const retry = (onclick) => action("Try again", onclick);

/** An element that says it is busy until `content` resolves, and then holds it or its error. */
export function awaiting(content, message = "Counting…") {
  const element = html("div", { "aria-busy": "true" }, note(message));
  content.catch(failure).then((children) => show(element, children).removeAttribute("aria-busy"));
  return element;
}
