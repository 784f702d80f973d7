// The pages of a gene, of a disease and of the saved sets. Each part is a query of the library.
import { byId, count, element, figure, fill } from "./dom.js";
import { diseaseLink, geneLink, joined, publisherLink } from "./links.js";
import { library } from "./server.js";
import { follow, state } from "./state.js";
import { plainTable } from "./table.js";

const LISTED = 15;
const STANDING = {
  "Since release": (row) => element("span", { class: "date" }, row.since),
  Source: (row) => row.sources.join(", ") || "your own",
  Kind: (row) => [row.kind !== "unspecified" && row.kind, row.grade, row.current === false && "no longer current"].filter(Boolean).join("; "),
};
const PREDICTION = { Rank: (row) => row.rank, Score: (row) => figure(row.score), Method: (row) => row.method };
const rankLink = (label, query) => element("a", { class: "action", href: `#${new URLSearchParams(query)}` }, label);
const named = (link, id, name) => [link(id, name), " ", publisherLink(id)];

// Long tables open on demand. `absence` is what to say if there are no rows; without it, the part is left out.
function part(heading, rows, columns, absence) {
  if (!rows.length) return absence && element("section", {}, element("h3", {}, heading), element("p", {}, absence));
  const used = Object.fromEntries(Object.entries(columns).filter(([, show]) => rows.some((row) => (show(row) ?? "") !== "")));
  const table = element("div", {}, plainTable(rows.slice(0, LISTED), used));
  if (rows.length > LISTED) table.append(element("button", { class: "more", onclick: () => fill(table, plainTable(rows, used)) }, `Show all ${rows.length}`));
  const stale = rows.some((row) => row.stale) && element("p", { class: "verdict" }, "These predictions are stale: the graph has changed since they were stored.");
  return element("section", {}, element("h3", {}, heading), stale, table);
}

const all = (parameters, ...names) => Promise.all(names.map((name) => library(name, parameters)));

async function genePage(gene) {
  const [[about], diseases, predictions, profile, partners, cases] = await all({ gene }, "about-gene", "gene-diseases", "gene-predictions", "gene-profile", "partners", "gene-cases");
  if (!about) throw new Error(`The gene ${gene} has no symbol, and so no page.`);
  const of = (kind) => profile.filter((row) => row.profile === kind);
  const position = about.start ? `:${about.start.toLocaleString("en")}-${about.end.toLocaleString("en")} (${about.assembly ?? "assembly not stated"})` : "";
  return [
    element("div", { class: "bar" }, element("h2", { tabindex: -1 }, about.symbol), rankLink("Diseases that it points to", { mode: "genes", genes: about.symbol }), rankLink("Genes like it", { mode: "like", like: about.symbol })),
    element("p", {}, joined([about.name, about.chromosome && `chr${about.chromosome}${position}`, ...[about.id, about.hgnc].filter(Boolean).map(publisherLink)].filter(Boolean), " · ")),
    element(
      "div", { class: "parts" },
      part("Known diseases", diseases, { Disease: (row) => named(diseaseLink, row.id, row.name), ...STANDING }, "None."),
      part("Stored predictions", predictions, { Disease: (row) => diseaseLink(row.id, row.name), ...PREDICTION }, "None."),
      part("Constraint", of("constraint"), { Measure: (row) => row.measure, Value: (row) => figure(row.value) }),
      part("Where it is expressed most", of("expression").slice(0, 5), { Tissue: (row) => row.measure, TPM: (row) => row.value.toFixed(1) }),
      part("Strongest interactions", partners, { Gene: (row) => row.symbol && geneLink(row.symbol), Network: (row) => row.network, Weight: (row) => row.weight && figure(row.weight), Diseases: (row) => row.diseases }),
      part("Its mice", of("mouse"), { Phenotype: (row) => row.measure }),
      part("Solved cases", cases, { Case: (row) => row.id, Diagnosis: (row) => row.diagnosis, Source: (row) => row.source }),
    ),
  ];
}

async function diseasePage(phenotype) {
  const [[about], known, candidates, terms, subtypes, leads] = await all({ phenotype }, "about-disease", "known-genes", "candidates", "disease-terms", "subtypes", "gwas-genes");
  const genes = [...Map.groupBy(known, (row) => row.id).values()].map((rows) => ({
    ...rows.toSorted((a, b) => String(a.since).localeCompare(b.since))[0],
    sources: [...new Set(rows.flatMap((row) => row.sources))],
    entries: [...new Set(rows.map((row) => row.phenotype))],
  }));
  return [
    element("div", { class: "bar" }, element("h2", { tabindex: -1 }, about.name ?? about.id), rankLink("Rank its genes", { mode: "disease", phenotype: `${about.name ?? about.id} (${about.id})` })),
    element("p", {}, joined([about.id, ...about.other_ids].map(publisherLink), " · "), about.parents.length > 0 && [" · a kind of ", joined(about.parents.map((one) => diseaseLink(one.id, one.name)), "; ")]),
    about.synonyms?.length > 0 && element("p", { class: "aside" }, `Also: ${about.synonyms.slice(0, 8).join("; ")}`),
    element(
      "div", { class: "parts" },
      part("Known genes", genes, { Gene: (row) => geneLink(row.id, row.symbol), Entry: (row) => joined(row.entries.map(publisherLink), " "), ...STANDING }, "None."),
      part("Stored predictions", candidates, { Gene: (row) => [geneLink(row.id, row.symbol), element("small", {}, " ", row.name)], ...PREDICTION }, "None."),
      part("Signs", terms, { Sign: (row) => [`${row.name} `, publisherLink(row.id)], Frequency: (row) => (row.frequency ? `${Math.round(100 * row.frequency)}%` : "") }),
      part("Subtypes", subtypes, { Subtype: (row) => diseaseLink(row.id, row.name), Genes: (row) => joined(row.genes.slice(0, 8).map((gene) => geneLink(gene))) }),
      part("Leads from GWAS", leads, { Gene: (row) => geneLink(row.id, row.symbol), Locus: (row) => row.locus, p: (row) => figure(row.p_value), Published: STANDING["Since release"] }),
    ),
  ];
}

async function setsPage(name) {
  const [sets, ranking] = await Promise.all([library("gene-sets"), name ? library("gene-set-predictions", { gene_set: name, top: 25 }) : []]);
  const chosen = sets.find((one) => one.name === name);
  return [
    element("h2", { tabindex: -1 }, chosen ? `The saved set ${name}` : "Saved sets"),
    chosen && element("p", {}, joined(chosen.genes.slice(0, 500).map((gene) => geneLink(gene)))),
    chosen && part("Its stored ranking", ranking, { Disease: (row) => named(diseaseLink, row.id, row.name), ...PREDICTION, FDR: (row) => (row.fdr === null ? "" : figure(row.fdr)) }, "None."),
    part("All sets", sets, {
      Set: (row) => element("a", { class: "page", href: `#${new URLSearchParams({ sets: row.name })}` }, row.name),
      Genes: (row) => `${count(row.genes.length, "gene")}: ${row.genes.slice(0, 6).join(", ")}${row.genes.length > 6 ? ", …" : ""}`,
      "First disease": (row) => row.first_disease && diseaseLink(row.first_disease.id, row.first_disease.name),
      Saved: (row) => element("span", { class: "date" }, row.saved),
    }, "None yet. Rank some genes, and save them to the graph."),
  ];
}

async function showPage({ page }) {
  const place = byId("page");
  [place.hidden, byId("rank").hidden] = [page.kind === "rank", page.kind !== "rank"];
  if (page.kind === "rank") return;
  fill(place, element("p", { role: "status" }, "Loading…"));
  const made = { gene: genePage, disease: diseasePage, sets: setsPage }[page.kind](page.id);
  const parts = await made.catch((error) => element("p", { class: "trouble", role: "alert" }, error.message));
  if (state.page !== page) return;
  fill(place, parts);
  place.querySelector("h2")?.focus();
}

follow(["page"], showPage);
