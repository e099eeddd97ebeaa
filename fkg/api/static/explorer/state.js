// All state is in the URL's query string.

export const ENUMS = ["gender", "ageGroup", "season", "rank", "step"];

// The API spells these in capitals, so an address may too.
const inLowerCase = ([name, value]) => [name, ENUMS.includes(name.split(".").pop()) ? value.toLowerCase() : value];

export const readState = () => Object.fromEntries([...new URLSearchParams(location.search)].map(inLowerCase));

export function addressOf(state) {
  return `?${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
}

function push(state, event) {
  if (addressOf(state) !== location.search) history.pushState(null, "", addressOf(state));
  dispatchEvent(new Event(event));
}

/** Leaves the controls as they are, and so the keyboard's focus too. */
export const changeState = (changes) => push({ ...readState(), ...changes }, "statechange");

/** Draws the page afresh, even if the state is the one that it shows. */
export const goTo = (state) => push(state, "pagechange");

export const changeControls = (changes) => goTo({ ...readState(), ...changes });

/** The looks that wear some styles, shown over the view. `side` names the filters that they pass in a comparison. */
export const openLooks = (keys, side) => changeState({ looks: keys.join("+"), side });

/** The looks that an outfit counted, which wear no other clothing. */
export const openOutfit = (key) => changeState({ looks: key, whole: "yes" });
