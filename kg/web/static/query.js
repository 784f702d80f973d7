// A query, and what it becomes: a request, a link, a title.
import { upload } from "./server.js";

export const MODES = ["genes", "disease", "symptoms", "like"];
const CHOICES = ["method", "network", "release"];
const TABLE = ["gene_column", "p_column", "cutoff"];
const GENE_SET = ["genes", "file", ...TABLE, "weight_column", "set_column", "trait", "background", "hide_known"];
const PATIENT = ["phenopacket", "sex", "onset", "inheritance"];
const CANDIDATES = ["genes", "file", ...TABLE, "sample", "max_af", "consequence", "any_filter"];
const REGION = ["region", "assembly"];
export const FILES = ["file", "background", "phenopacket", "like_file"];
const SWITCHES = ["hide_known", "significance", "any_filter"];
const MOST_SETS = 20;

// A file is a File, or its name alone once a reload has lost it.
export const emptyQuery = (mode) => ({ mode, top: "25", terms: [], ...(mode === "symptoms" && { ranked: "diseases" }) });
export const ranksDiseases = (query) => query.mode === "genes" || query.ranked === "diseases";
export const isNarrowed = (query) => Boolean(query.genes?.trim() || query.file || query.region);
export const hasFile = (query) => FILES.some((name) => query[name]);

// What keeps a query from being asked, in the page's words.
export function obstacle(query) {
  const lost = FILES.map((name) => query[name]).find((file) => typeof file === "string");
  if (lost) return `A link or a reload cannot keep the file ${lost}: choose it again.`;
  const [given, advice] = {
    genes: [query.genes?.trim() || query.file, "Paste some genes, or choose a file."],
    disease: [query.phenotype?.trim(), "Type the name of a disease."],
    symptoms: [query.terms.some((term) => !term.absent) || query.phenopacket, "Add a sign that the patient has, or choose a file of patients."],
    like: [query.like?.trim() || query.like_file, "Paste your genes, or choose a file."],
  }[query.mode];
  return given ? null : advice;
}

async function fields(query, names) {
  const given = names.filter((name) => query[name]);
  const value = (name) => (FILES.includes(name) ? upload(query[name]) : name === "consequence" ? query[name].split(",") : query[name]);
  return Object.fromEntries(await Promise.all(given.map(async (name) => [name, await value(name)])));
}

// The part of a request that a ranking and its explanations share.
async function subject(query) {
  const ids = (absent) => query.terms.filter((term) => term.absent === absent).map((term) => term.id);
  const own = {
    genes: async () => ({ ...(query.whole_genome && { background: "genome" }), ...(await fields(query, [...GENE_SET, "only"])) }),
    disease: () => ({ phenotype: query.phenotype.replace(/^.* \((\w+:\d+)\)$/, "$1") }),
    symptoms: async () => ({ terms: ids(false), excluded: ids(true), ...(await fields(query, PATIENT)) }),
    like: async () => ({ like: query.like_file ? await upload(query.like_file) : query.like }),
  };
  return { ...(await fields(query, CHOICES)), ...(await own[query.mode]()) };
}

export async function rankingRequest(query) {
  const narrowing = query.mode === "genes"
    ? { most_sets: MOST_SETS, ...(await fields(query, ["significance", "max_fdr"])) }
    : await fields(query, ranksDiseases(query) ? CANDIDATES : [...CANDIDATES, ...REGION]);
  const body = { ...(await subject(query)), ...narrowing, top: Number(query.top) };
  return [ranksDiseases(query) ? "rank/phenotypes" : "rank/genes", body];
}

export async function explanationRequest(query, row) {
  const explained = ranksDiseases(query) ? { phenotype: row.id, as_set: query.mode === "genes" } : { genes: row.id };
  const group = row.set ?? row.patient;
  return { ...(await subject(query)), ...explained, ...(group && { only: group }) };
}

export function toLink(query) {
  const { terms, ...rest } = query;
  const given = Object.entries(rest).filter(([, value]) => value);
  const link = new URLSearchParams(given.map(([name, value]) => [name, value.name ?? value]));
  for (const { id, name, absent } of terms) link.append(absent ? "absent" : "term", id === name ? id : `${id} ${name}`);
  return link;
}

export function fromLink(link) {
  const query = { ...emptyQuery(MODES.includes(link.get("mode")) ? link.get("mode") : "genes"), ranked: undefined };
  for (const [name, value] of link) {
    const [, id = value, label = value] = value.match(/^(HP:\d+) (.+)/) ?? [];
    if (name === "term" || name === "absent") query.terms.push({ id, name: label, absent: name === "absent" });
    else if (name !== "mode" && name !== "terms") query[name] = SWITCHES.includes(name) || value;
  }
  return query.mode === "symptoms" ? { ...query, ranked: query.ranked ?? "genes" } : query;
}

const firstOf = (names) => names.slice(0, 4).join(", ") + (names.length > 4 ? ", …" : "");
const pasted = (text) => firstOf(text.split(/[\s,;]+/, 5).filter(Boolean));

export function titleOf(query, answer) {
  return {
    genes: () => `Diseases for ${query.only ?? (query.trait || query.file?.name || pasted(query.genes))}`,
    disease: () => `Genes for ${answer.ids[0].name}`,
    symptoms: () => {
      const signs = query.terms.filter((term) => !term.absent).map((term) => term.name);
      return `${ranksDiseases(query) ? "Diseases" : "Genes"} for ${query.phenopacket?.name ?? firstOf(signs)}`;
    },
    like: () => `Genes like ${query.like_file?.name ?? pasted(query.like)}`,
  }[query.mode]();
}
