// All state is in the URL's query string.

export const readState = () => Object.fromEntries(new URLSearchParams(location.search));

export function addressOf(state) {
  return `?${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
}

function push(changes, event) {
  history.pushState(null, "", addressOf({ ...readState(), ...changes }));
  dispatchEvent(new Event(event));
}

/** Leaves the controls as they are, and so the keyboard's focus too. */
export const changeState = (changes) => push(changes, "statechange");

export const changeControls = (changes) => push(changes, "popstate");

/** The looks that wear some styles, shown over the view. `side` names the filters that they pass in a comparison. */
export const openLooks = (keys, side) => changeState({ looks: keys.join("+"), side });
