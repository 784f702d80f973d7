// Small helpers. All text reaches the page as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

// Attributes and children that are false, null or undefined are left out.
function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else if (value != null && value !== false) made.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child != null && child !== false) made.append(child);
  return made;
}

export const element = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
export const shape = (tag, attributes = {}, ...children) => filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
export const button = (label, onclick, attributes = {}) => element("button", { type: "button", onclick, ...attributes }, label);

export function fill(parent, ...children) {
  parent.replaceChildren();
  filled(parent, {}, children);
}

export const figure = (value) => (value && Math.abs(value) < 1e-3 ? value.toExponential(1) : value.toPrecision(3));
export const count = (number, thing) => `${number.toLocaleString("en")} ${thing}${number === 1 ? "" : "s"}`;

export async function copy(text, status, done) {
  try {
    await navigator.clipboard.writeText(text);
    status.textContent = done;
  } catch {
    status.textContent = text; // the clipboard needs localhost or HTTPS
  }
}

export function download(blob, title, ending) {
  const name = `genekg-${title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 100).replace(/-$/, "")}.${ending}`;
  element("a", { href: URL.createObjectURL(blob), download: name }).click();
}

export function downloadSvg(svg, title) {
  const saved = svg.cloneNode(true);
  saved.removeAttribute("style");
  download(new Blob([new XMLSerializer().serializeToString(saved)], { type: "image/svg+xml" }), title, "svg");
}
