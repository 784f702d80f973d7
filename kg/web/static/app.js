// The form: it becomes a request, and a link that fills it in again.
import { byId, copy, element, latestOnly, request } from "./dom.js";
import { explain } from "./explanation.js";
import { finder } from "./finder.js";
import { showFates, showRanking } from "./table.js";

const EXAMPLES = {
  genes: "mode=genes&genes=FBN1+TGFBR1+TGFBR2+SMAD3",
  disease: "mode=disease&phenotype=OMIM:154700",
  symptoms: "mode=symptoms&term=HP:0001083+Ectopia+lentis&term=HP:0001166+Arachnodactyly&term=HP:0002616+Aortic+root+aneurysm",
};
const form = byId("query");
const fields = form.elements;
const status = byId("status");
const terms = new Map(); // id → { name, excluded }
const pastedByMode = {};
let options = { methods: {}, networks: [], releases: [] };
let mode = "genes";
let shown; // the query whose answer is on the page

const fill = (select, values) => select.replaceChildren(...values.map((value) => new Option(value)));

function showMode() {
  pastedByMode[mode] = fields.genes.value; // a query set must not turn into a filter of candidates
  mode = fields.mode.value;
  fields.genes.value = pastedByMode[mode] ?? "";
  for (const part of document.querySelectorAll("[data-modes]")) part.hidden = !part.dataset.modes.includes(mode);
  fill(fields.method, options.methods[mode === "genes" ? "phenotypes" : "genes"] ?? []);
}

function showTerms() {
  const change = (action) => () => { action(); showTerms(); byId("term").focus(); };
  byId("terms").replaceChildren(...[...terms].map(([id, term]) => element(
    "li", {},
    element("span", { title: id }, term.name),
    element("button", { type: "button", "aria-pressed": term.excluded, "aria-label": `${term.name} is absent`, onclick: change(() => (term.excluded = !term.excluded)) }, "absent"),
    element("button", { type: "button", "aria-label": `Remove ${term.name}`, onclick: change(() => terms.delete(id)) }, "×"),
  )));
}

function upload(input) {
  const [file] = input.files;
  return file && new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, content: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

async function currentQuery() {
  const value = (name) => fields[name].value.trim() || undefined;
  const chosen = (excluded) => [...terms].filter(([, term]) => term.excluded === excluded).map(([id]) => id);
  // The default method depends on the network and the release, so the server chooses it.
  const choices = { method: fields.method.selectedIndex ? value("method") : undefined, network: value("network"), release: value("release") };
  const values = (...names) => Object.fromEntries(names.map((name) => [name, value(name)]));
  const reading = values("gene_column", "p_column", "cutoff");
  const subject = {
    genes: async () => ({
      genes: fields.genes.value,
      file: await upload(byId("file")),
      ...reading,
      ...values("trait", "weight_column", "set_column"),
      hide_known: fields.hide_known.checked,
    }),
    disease: () => ({ phenotype: value("phenotype")?.replace(/^.* \((\w+:\d+)\)$/, "$1") }),
    symptoms: async () => ({ terms: [...chosen(false), byId("term").value], excluded: chosen(true), phenopacket: await upload(byId("phenopacket")) }),
  };
  const about = { ...choices, ...(await subject[mode]()) };
  const narrowing = mode === "genes" ? { significance: fields.significance.checked } : { genes: fields.genes.value, ...reading, region: value("region") };
  const body = { ...about, ...narrowing, top: Number(fields.top.value) };
  return { mode, about, body, path: mode === "genes" ? "rank/phenotypes" : "rank/genes", link: currentLink() };
}

// The query lives in the fragment, which browsers do not send to servers or to linked sites.
function currentLink() {
  const state = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  for (const [id, term] of terms) state.append(term.excluded ? "absent" : "term", `${id} ${term.name}`);
  return `#${state}`;
}

function restore(fragment) {
  const state = new URLSearchParams(fragment);
  form.reset();
  fields.mode.value = state.get("mode") ?? "genes";
  showMode();
  fields.genes.value = "";
  terms.clear();
  for (const [name, value] of state) {
    const [id, ...words] = value.split(" ");
    const field = fields.namedItem(name);
    if (name === "term" || name === "absent") terms.set(id, { name: words.join(" ") || id, excluded: name === "absent" });
    else if (field?.type === "checkbox") field.checked = true;
    else if (field?.name) {
      // A choice that this graph lacks must be refused by the server, not swapped for the default.
      if (field.options && ![...field.options].some((option) => option.value === value)) field.add(new Option(value));
      field.value = value;
    }
  }
  showTerms();
  if (state.size) rank();
}

function showError(error) {
  status.textContent = "";
  if (/--(\w+-column|cutoff|trait)/.test(error.message)) byId("table-options").open = true;
  Object.assign(byId("error"), { textContent: error.message, hidden: false });
}

function showAnswer({ query, answer }) {
  shown = query;
  history.replaceState(null, "", query.link);
  const subject = query.mode === "disease" ? answer.ids[0].name : `these ${query.mode}`;
  byId("heading").textContent = `${query.mode === "genes" ? "Diseases" : "Genes"} for ${subject}`;
  status.textContent = `${answer.verdict ?? ""} ${answer.rows.length} rows by ${answer.method}, on network ${answer.network} and release ${answer.release}. Select a row to see why.`;
  byId("save").hidden = query.mode !== "genes" || !options.can_save;
  byId("share").hidden = Boolean(query.body.file || query.body.phenopacket);
  byId("reading").textContent = answer.reading.join(" ");
  showFates(answer.ids, answer.notes.filter((note) => ![answer.verdict, ...answer.reading].includes(note)));
  showRanking(answer.rows, (row) => explain(
    `Why ${row.name}?`,
    query.mode === "genes"
      ? { ...query.about, phenotype: row.id, trait: row.set ?? query.about.trait, as_set: true }
      : { ...query.about, genes: row.id },
  ));
  byId("answer").hidden = false;
  byId("heading").focus();
}

const rank = latestOnly(
  async () => {
    for (const id of ["error", "welcome", "answer"]) byId(id).hidden = true;
    status.textContent = "Ranking…";
    const query = await currentQuery();
    return { query, answer: await request(query.path, query.body) };
  },
  showAnswer,
  showError,
);

form.onsubmit = (event) => { event.preventDefault(); rank(); };
form.onchange = (event) => event.target.name === "mode" && showMode();
fields.genes.oninput = () => (byId("file").value = "");
byId("file").onchange = () => (fields.genes.value = "");
byId("example").onclick = () => restore(EXAMPLES[mode]);
byId("share").onclick = () => copy(location.href, status, "The link is copied.");
byId("download").onclick = () => request(shown.path, { ...shown.body, format: "tsv" })
  .then((table) => element("a", { href: URL.createObjectURL(table), download: "genekg-ranking.tsv" }).click(), showError);
byId("save").onsubmit = (event) => {
  event.preventDefault();
  const save = byId("save-name").value;
  request(shown.path, { ...shown.body, save }).then(() => (status.textContent = `Saved in the graph as the gene set ${save}.`), showError);
};
onhashchange = () => restore(location.hash.slice(1));
finder(fields.phenotype, "phenotype", (match) => { fields.phenotype.value = `${match.name} (${match.id})`; rank(); });
finder(byId("term"), "term", (match) => { terms.set(match.id, { name: match.name, excluded: false }); byId("term").value = ""; showTerms(); });

showMode();
request("options").then((answer) => {
  options = answer;
  fill(fields.network, options.networks);
  fill(fields.release, options.releases);
  if (location.hash) restore(location.hash.slice(1));
  else showMode();
}, showError);
