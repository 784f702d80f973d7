// Small helpers. All text reaches the page as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

export async function request(path, body) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("The server does not answer: is `kg serve` still running?");
  });
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).detail ?? response.statusText);
  return body?.format === "tsv" ? response.blob() : response.json();
}

// Wraps an async function so that an answer which a newer call has overtaken is dropped.
export function latestOnly(ask, onAnswer, onError) {
  let newest = 0;
  return async (...given) => {
    const mine = ++newest;
    try {
      const answer = await ask(...given);
      if (mine === newest) onAnswer(answer, ...given);
    } catch (error) {
      if (mine === newest) onError(error);
    }
  };
}

export async function copy(text, status, done) {
  try {
    await navigator.clipboard.writeText(text);
    status.textContent = done;
  } catch {
    status.textContent = text; // the clipboard needs localhost or HTTPS
  }
}
