// Calls to the service. URLs are relative, so that a proxy can serve it under any path.
const TOKEN = "agritext.token";

export const keepToken = (token) => sessionStorage.setItem(TOKEN, token);
export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

/** An error in the page's own words. */
export const failure = (phrase, values = {}, details = {}) =>
  Object.assign(new Error(phrase), { phrase, values }, details);

export async function send(url, { headers = {}, ...options } = {}) {
  if (hasToken()) headers.Authorization = `Bearer ${sessionStorage.getItem(TOKEN)}`;
  const reply = await fetch(url.replace(/^\//, ""), { ...options, headers }).catch(() => {
    throw failure("error.unreachable");
  });
  if (reply.ok) return reply;
  const { status } = reply;
  if (status === 401) throw failure("error.token", {}, { status });
  if (status === 503) throw failure("error.busy", {}, { status });
  const { error, field } = await reply.json().catch(() => ({ error: `HTTP ${status}` }));
  throw field === "id" && status === 404
    ? failure("error.expired", {}, { status })
    : Object.assign(new Error(error), { field, status });
}

export const read = async (url, options) => (await send(url, options)).json();

/** The one result of a request with one text. */
export async function resultOf(url, request) {
  const headers = { "Content-Type": "application/json" };
  return (await read(url, { method: "POST", headers, body: JSON.stringify(request) })).results[0];
}

export async function download(url, name) {
  const href = URL.createObjectURL(await (await send(url)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
