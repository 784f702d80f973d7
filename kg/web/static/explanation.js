// The dialog that explains a row. It is made anew for each, so its buttons never hold an earlier one.
import { button, copy, downloadSvg, element, figure, fill } from "./dom.js";
import { inFormsWords } from "./form.js";
import { joined, publisherLink } from "./links.js";
import { picture } from "./picture.js";
import { explanationRequest } from "./query.js";
import { request } from "./server.js";
import { follow } from "./state.js";
import { plainTable } from "./table.js";

function shown(column, value) {
  if (typeof value === "number") return column === "share" ? `${(100 * value).toFixed(1)}%` : figure(value);
  return value?.replace(/,(?=[A-Z])/g, ", ").split(/(PMID:\d+)/).map((part, at) => (at % 2 ? publisherLink(part) : part));
}

function reasons(rows) {
  const columns = Object.keys(rows[0] ?? {}).filter((column) => column !== "id");
  return plainTable(rows, Object.fromEntries(columns.map((column) => [column, (row) => shown(column, row[column])])));
}

export async function explain(query, row) {
  const title = `Why ${row.name}?`;
  const [tools, body] = [element("span"), element("div")];
  const status = element("p", { id: "explanation-status", role: "status" }, "Working…");
  const dialog = element(
    "dialog", { id: "explanation", "aria-label": title, onclose: () => dialog.remove() },
    element("div", { class: "bar" }, element("h2", {}, title), tools, button("Close", () => dialog.close(), { autofocus: "" })),
    status, body,
  );
  document.body.append(dialog);
  dialog.showModal();
  try {
    const answer = await request("explain", await explanationRequest(query, row));
    const svg = picture(answer.svg);
    const zoom = (factor) => Object.assign(svg.style, { width: `${Math.min(Math.max(svg.clientWidth * factor, 300), 4000)}px`, maxWidth: "none" });
    status.textContent = "Point at a box, or tab to it, to follow its lines. Drag it to move it.";
    fill(tools, joined([
      button("−", () => zoom(0.8), { "aria-label": "Zoom out" }),
      button("+", () => zoom(1.25), { "aria-label": "Zoom in" }),
      button("Save as SVG", () => downloadSvg(svg, title), { id: "save-picture" }),
      button("Copy Cypher", () => copy(answer.cypher, status, "Copied: paste it into Neo4j Browser."), { id: "copy-cypher" }),
    ], " "));
    fill(body, element("div", { id: "picture", class: "scroll" }, svg), element("div", { id: "reasons" }, reasons(answer.rows)));
  } catch (error) {
    fill(status, element("span", { class: "trouble" }, inFormsWords(error.message)));
  }
}

follow(["asked", "page"], () => document.querySelector("dialog")?.close());
