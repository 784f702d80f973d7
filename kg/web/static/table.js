// Tables: a ranking that can be sorted, and plain ones.
import { button, element, figure, fill } from "./dom.js";
import { diseaseLink, geneLink, joined, publisherLink } from "./links.js";

const TITLES = { rank: "Rank", name: "Name", score: "Score", finding: "Finding", overlap: "Overlap", p_value: "p", fdr: "FDR" };
// Lists are too long for columns of their own, so they stand below the name.
const LISTS = {
  disease: "Disease", genes: "Genes", gwas_genes: "From GWAS", related_genes: "Related", inheritance: "Inheritance", variants: "Variants",
  terms: "Matches", matches: "Matches", conflicts: "Conflicts", unexplained: "Unexplained", cases: "Like cases",
  known_for: "Known for", diseases: "Has",
};
const OF_GENES = ["genes", "gwas_genes", "related_genes"];
const SHOWN_ITEMS = 8;

export function plainTable(rows, columns) {
  const cells = (row) => Object.values(columns).map((show) => element("td", {}, show(row)));
  return element("div", { class: "scroll" }, element(
    "table", {},
    element("thead", {}, element("tr", {}, Object.keys(columns).map((title) => element("th", { scope: "col" }, title)))),
    element("tbody", {}, rows.map((row) => element("tr", {}, cells(row)))),
  ));
}

function listed(row, column) {
  const text = row[column];
  if (column === "disease") return [diseaseLink(row.disease_id, text), ` (${[row.kind, row.grade, row.source].filter(Boolean).join("; ")})`];
  const items = text.split(OF_GENES.includes(column) ? "," : "; ");
  const linked = OF_GENES.includes(column) ? items.map((item) => (item.startsWith("+") ? item : geneLink(item.split(" ")[0], item))) : items;
  const separator = OF_GENES.includes(column) ? ", " : "; ";
  if (items.length <= SHOWN_ITEMS + 3 || ["conflicts", "variants"].includes(column)) return joined(linked, separator);
  const rest = element("span", {}, separator, button(`and ${items.length - SHOWN_ITEMS} more`, () => fill(rest, separator, joined(linked.slice(SHOWN_ITEMS), separator)), { class: "more" }));
  return [joined(linked.slice(0, SHOWN_ITEMS), separator), rest];
}

function cell(row, column, isGene) {
  const value = row[column];
  if (column === "name") {
    return [
      (isGene ? geneLink : diseaseLink)(row.id, value),
      [row.id, ...(row.twins ? row.twins.split(",") : [])].map((id) => [" ", publisherLink(id)]),
      Object.keys(LISTS).filter((list) => row[list]).map((list) => element("small", { class: `list ${list}` }, element("b", {}, `${LISTS[list]}: `), listed(row, list))),
    ];
  }
  if (column === "finding") return element("span", { class: value === "discovery" ? "new" : "known" }, value);
  if (column === "overlap") return `${value}\u00a0of\u00a0${row.size}`;
  return column === "rank" || value === null ? value : figure(value);
}

// `order` is the column that the rows are sorted by, and `onSort` is told of a new one.
export function rankingTable(rows, { isGene, order, onSort, onExplain }) {
  const columns = Object.keys(TITLES).filter((column) => column in rows[0] && (column !== "finding" || rows.some((row) => row.finding !== "discovery")));
  const key = (row) => (typeof row[order.sort] === "string" ? row[order.sort].toLowerCase() : row[order.sort]);
  const sorted = rows.toSorted((a, b) => (order.descending ? -1 : 1) * ((key(a) > key(b)) - (key(a) < key(b))));
  const header = (column) => element(
    "th",
    { scope: "col", class: column, "aria-sort": column !== order.sort ? "none" : order.descending ? "descending" : "ascending" },
    button(TITLES[column], () => onSort({ sort: column, descending: column === order.sort && !order.descending }), { id: `sort-${column}` }),
  );
  const line = (row) => element(
    "tr", { onclick: (event) => event.target.closest("a, .more") || onExplain(row) },
    columns.map((column) => element("td", { class: column, "data-title": TITLES[column] }, cell(row, column, isGene))),
    element("td", { class: "why" }, element("button", { type: "button", "aria-label": `Why ${row.name}?` }, "Why?")),
  );
  return element("table", { id: "ranking" }, element("thead", {}, element("tr", {}, columns.map(header), element("td"))), element("tbody", {}, sorted.map(line)));
}
