// Talks to the server that the page came from, with its token if it has one.

const TOKEN = "fkg-token";

export class TokenNeeded extends Error {}

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

// A header holds bytes, and the server expects those of UTF-8.
export const keepToken = (token) =>
  sessionStorage.setItem(TOKEN, String.fromCharCode(...new TextEncoder().encode(token)));

async function send(path, { headers = {}, ...request } = {}) {
  if (hasToken()) headers.Authorization = `Bearer ${sessionStorage.getItem(TOKEN)}`;
  const response = await fetch(path, { headers, ...request }).catch(() => {
    throw new Error("The server does not answer. Is fkg serve still running?");
  });
  if (response.status === 401) throw new TokenNeeded("The server wants another token. Reload the page to enter it.");
  if (response.status === 413) throw new Error("That is too large for the server. A photo may have up to 30 MB.");
  if (!response.ok) throw new Error((await response.text()) || `The server answered ${response.status}.`);
  return response;
}

const post = async (path, type, body) =>
  (await send(path, { method: "POST", headers: { "Content-Type": type }, body })).json();

/** The answer's `data`, and whether any style of the question was `estimated`. */
export async function askInFull(query) {
  const { data, errors, extensions } = await post("graphql", "application/json", JSON.stringify({ query }));
  if (errors) throw new Error(errors[0].message);
  return { data, estimated: Boolean(extensions?.understood?.some(({ estimated }) => estimated)) };
}

export const ask = async (query) => (await askInFull(query)).data;

export const readPhoto = (file) => post("check", "application/octet-stream", file);

export const readCypher = async (name) => (await send(`cypher/${name}.cypher`)).text();

/** By a path that holds behind a proxy. */
export const fetchPicture = async (address) =>
  (await send(address.replace(/^https?:\/\/.+?\/(?=(pictures|boards)\/)/, ""))).blob();

/** An `img` cannot send the token, so its picture is fetched for it. A data URL can be saved, and needs no revoking. */
export async function loadImage(image, address) {
  const reader = new FileReader();
  reader.readAsDataURL(await fetchPicture(address));
  await new Promise((resolve) => (reader.onloadend = resolve));
  image.src = reader.result;
  await image.decode();
  return image;
}
