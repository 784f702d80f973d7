// Links to the pages of genes and diseases, here and at their publishers.
import { pageLink } from "./address.js";
import { element } from "./dom.js";

const SITES = {
  OMIM: "https://omim.org/entry/",
  ORPHA: "https://www.orpha.net/en/disease/detail/",
  MONDO: "https://monarchinitiative.org/MONDO:",
  NCBIGene: "https://www.ncbi.nlm.nih.gov/gene/",
  HGNC: "https://www.genenames.org/data/gene-symbol-report/#!/hgnc_id/HGNC:",
  HP: "https://hpo.jax.org/browse/term/HP:",
  PMID: "https://pubmed.ncbi.nlm.nih.gov/",
};

export function publisherLink(id) {
  const [prefix, number] = id.split(":");
  return Object.hasOwn(SITES, prefix)
    ? element("a", { class: "id", href: SITES[prefix] + encodeURIComponent(number), target: "_blank", rel: "noreferrer" }, id)
    : element("span", { class: "id" }, id);
}

export const geneLink = (id, label = id) => element("a", { class: "page", href: pageLink("gene", id) }, label ?? id);
export const diseaseLink = (id, label = id) => element("a", { class: "page", href: pageLink("disease", id) }, label ?? id);
export const joined = (items, separator = ", ") => items.flatMap((item, at) => (at ? [separator, item] : [item]));
