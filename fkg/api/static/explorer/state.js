// All state is in the URL's query string.

export const ENUMS = ["gender", "ageGroup", "season", "rank", "step"];

// The API spells these in capitals, so an address may too.
const inLowerCase = ([name, value]) => [name, ENUMS.includes(name.split(".").pop()) ? value.toLowerCase() : value];

/** The garment is one key in `category`, but a bookmark may have its `attribute` apart. */
export function readState() {
  const { attribute, ...state } = Object.fromEntries([...new URLSearchParams(location.search)].map(inLowerCase));
  return attribute ? { ...state, category: `${state.category ?? "dress"}|${attribute}` } : state;
}

export function addressOf(state) {
  return `?${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
}

/** `step` names a run of changes that Back undoes together, such as the digits of a year. */
function push(state, event, step) {
  const method = step && step === history.state ? "replaceState" : "pushState";
  if (addressOf(state) !== location.search) history[method](step, "", addressOf(state));
  dispatchEvent(new Event(event));
}

/** Leaves the keyboard's focus where it is. */
export const changeState = (changes, step) => push({ ...readState(), ...changes }, "statechange", step);

/** Draws the page afresh, even if the state is the one that it shows. */
export const goTo = (state) => push(state, "pagechange");

export const changeControls = (changes) => goTo({ ...readState(), ...changes });

/** A dialog is one step of the history, whatever changes within it, so Back closes it. */
const openDialog = (entries) => changeState(entries, "dialog");

/** Takes that step back, or Back would open the dialog again. One that came with a link has no step of its own. */
export function closeDialog(...names) {
  if (history.state === "dialog") return history.back();
  const kept = Object.entries(readState()).filter(([name]) => !names.includes(name));
  history.replaceState(null, "", addressOf(Object.fromEntries(kept)));
  dispatchEvent(new Event("statechange"));
}

/** The looks that wear some styles, shown over the view. `side` names the filters that they pass in a comparison. */
export const openLooks = (keys, side) => openDialog({ looks: keys.join("+"), side });

/** The looks that an outfit counted, which wear no other clothing. */
export const openOutfit = (key) => openDialog({ looks: key, whole: "yes" });
