// The sortable ranking, and the fate of each id.
import { byId, element } from "./dom.js";

const TITLES = {
  set: "Set", rank: "Rank", name: "Name", id: "Id", known: "Status", score: "Score", finding: "Finding",
  overlap: "Overlap", p_value: "p", fdr: "FDR", known_for: "Known for", disease: "Matching disease", terms: "Matching terms",
};
const GENE_LISTS = { genes: "Known genes", gwas_genes: "From GWAS", related_genes: "Related" };
const SITES = {
  OMIM: "https://omim.org/entry/",
  ORPHA: "https://www.orpha.net/en/disease/detail/",
  MONDO: "https://monarchinitiative.org/MONDO:",
  NCBIGene: "https://www.ncbi.nlm.nih.gov/gene/",
};
const LISTED_FATES = 2000;

export const figure = (value) => (value && Math.abs(value) < 1e-3 ? value.toExponential(1) : value.toPrecision(3));

function link(id) {
  const [prefix, number] = id.split(":");
  return Object.hasOwn(SITES, prefix)
    ? element("a", { href: SITES[prefix] + encodeURIComponent(number), target: "_blank", rel: "noreferrer" }, id)
    : id;
}

// Lists of genes are too long for columns of their own, so they stand below the name.
const geneLists = (row) => Object.entries(GENE_LISTS)
  .filter(([column]) => row[column])
  .map(([column, title]) => element("small", { class: "gene-list" }, `${title}: ${row[column].replaceAll(",", ", ")}`));

function cell(row, column) {
  const value = row[column] ?? "";
  if (column === "name") return [element("button", { type: "button", title: "Explain" }, value), ...geneLists(row)];
  if (column === "id") return [value, ...(row.twins ? row.twins.split(",") : [])].map(link);
  if (column === "overlap") return [`${value}\u00a0of\u00a0${row.size}`];
  if (column === "known" && !value && row.known_for) return [element("span", { class: "known" }, "sibling")];
  if (column === "known") return [element("span", { class: value ? "known" : "new" }, value ? "known" : "new")];
  if (["terms", "known_for"].includes(column)) return [element("small", {}, value)];
  return [typeof value === "number" && column !== "rank" ? figure(value) : String(value)];
}

export function showRanking(rows, onSelect, sorted = "rank", direction = 1) {
  const table = byId("ranking");
  const columns = Object.keys(TITLES).filter((column) => rows.some((row) => (row[column] ?? "") !== ""));
  table.tHead.replaceChildren(element("tr", {}, ...columns.map((column) => {
    const order = column !== sorted ? "none" : direction > 0 ? "ascending" : "descending";
    const onclick = () => {
      const sign = column === sorted ? -direction : 1;
      const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b, "en", { numeric: true }) : a - b);
      showRanking(rows.toSorted((a, b) => sign * compare(a[column], b[column])), onSelect, column, sign);
      byId(`sort-${column}`).focus();
    };
    return element("th", { scope: "col", "aria-sort": order }, element("button", { id: `sort-${column}`, type: "button", onclick }, TITLES[column]));
  })));
  table.tBodies[0].replaceChildren();
  for (const row of rows) {
    const onclick = (event) => event.target.closest("a") || onSelect(row);
    table.tBodies[0].append(element("tr", { onclick }, ...columns.map((column) => element("td", {}, ...cell(row, column)))));
  }
}

export function showFates(ids, notes) {
  const fates = byId("fates");
  const groups = Map.groupBy(ids, (fate) => fate.status);
  const doubtful = ids.filter((fate) => !["used", "left out"].includes(fate.status));
  fates.querySelector("summary").textContent = `Your ids: ${[...groups].map(([status, all]) => `${all.length} ${status}`).join(", ")}`;
  fates.querySelector("ul").replaceChildren(
    ...notes.map((note) => element("li", {}, note)),
    ...[...doubtful, ...(groups.get("used") ?? []), ...(groups.get("left out") ?? [])].slice(0, LISTED_FATES).map((fate) => element(
      "li",
      { class: ["used", "renamed", "left out"].includes(fate.status) ? "" : "trouble" },
      `${fate.given}: ${fate.status}${fate.id ? ` → ${fate.name} (${fate.id})` : ""}${fate.note ? `; ${fate.note}` : ""}`,
    )),
  );
  fates.open = doubtful.length + notes.length > 0;
}
