// The dialog that explains a row, with its network to explore.
import { byId, copy, element, latestOnly, request } from "./dom.js";
import { figure } from "./table.js";

const picture = byId("picture");
const status = byId("explanation-status");
let zoom = 100;

// Fades all but a node and what lies on its way to the left and to the right.
function highlight(id) {
  const nodes = [...picture.querySelectorAll(".node")];
  const edges = [...picture.querySelectorAll(".edge")];
  const left = new Map(nodes.map((node) => [node.dataset.id, node.transform.baseVal[0].matrix.e]));
  const lit = new Set([id]);
  function follow(from, sign) {
    for (const edge of edges) {
      const { source, target } = edge.dataset;
      const to = source === from ? target : target === from ? source : null;
      const ahead = to && Math.sign(left.get(to) - left.get(from));
      if (!to || lit.has(edge) || ahead === -sign) continue;
      lit.add(edge).add(to);
      if (ahead) follow(to, sign);
    }
  }
  follow(id, 1);
  follow(id, -1);
  for (const item of [...nodes, ...edges]) item.classList.toggle("faded", Boolean(id) && !lit.has(item.dataset.id ?? item));
}

function setZoom(value) {
  zoom = Math.min(Math.max(value, 50), 300);
  const svg = picture.firstElementChild;
  svg?.style.setProperty("width", `calc(min(100%, ${svg.getAttribute("width")}px) * ${zoom / 100})`);
}

function showReasons(rows) {
  const columns = Object.keys(rows[0] ?? {}).filter((column) => column !== "id");
  const text = (column, value) => (column === "share" ? `${(100 * value).toFixed(1)}%` : typeof value === "number" ? figure(value) : value);
  byId("reasons").tHead.replaceChildren(element("tr", {}, ...columns.map((column) => element("th", {}, column))));
  byId("reasons").tBodies[0].replaceChildren(
    ...rows.map((row) => element("tr", {}, ...columns.map((column) => element("td", {}, text(column, row[column]))))),
  );
}

const load = latestOnly(
  (query) => request("explain", query),
  (answer) => {
    status.textContent = "Point at a node, or tab to it, to follow its links.";
    picture.replaceChildren(new DOMParser().parseFromString(answer.svg.trim(), "image/svg+xml").documentElement);
    setZoom(100);
    showReasons(answer.rows);
    byId("copy-cypher").onclick = () => copy(answer.cypher, status, "Copied: paste it into Neo4j Browser.");
  },
  (error) => (status.textContent = error.message),
);

export function explain(title, query) {
  byId("explanation-title").textContent = title;
  status.textContent = "Working…";
  picture.replaceChildren();
  showReasons([]);
  byId("explanation").showModal();
  load(query);
}

for (const type of ["pointermove", "focusin"]) {
  picture.addEventListener(type, (event) => highlight(event.target.closest(".node")?.dataset.id));
}
picture.addEventListener("pointerleave", () => highlight());
byId("zoom-in").onclick = () => setZoom(zoom + 25);
byId("zoom-out").onclick = () => setZoom(zoom - 25);
