// The form shows the draft of the current tab, and edits it.
import { button, byId, element, fill } from "./dom.js";
import { finder } from "./finder.js";
import { FILES, fromLink, ranksDiseases } from "./query.js";
import { ask, draft, edit, follow, update } from "./state.js";

const EXAMPLES = {
  genes: "genes=FBN1+TGFBR1+TGFBR2+SMAD3",
  disease: "phenotype=Joubert+syndrome",
  symptoms: "ranked=diseases&term=HP:0001083+Ectopia+lentis&term=HP:0001166+Arachnodactyly&term=HP:0002616+Aortic+root+aneurysm&absent=HP:0000193+Bifid+uvula",
  like: "like=SCN1A+SCN2A+KCNQ2+STXBP1",
};
const PATIENT_AS_TYPED = { terms: [], typed_term: "", sex: "", onset: "", inheritance: "" };
// What a field takes the place of.
const DISPLACES = {
  genes: { file: null, only: null },
  file: { genes: "", only: null, trait: "" },
  trait: { only: null },
  set_column: { only: null },
  like: { like_file: null },
  like_file: { like: "" },
  phenopacket: PATIENT_AS_TYPED,
  background: { whole_genome: false },
  whole_genome: { background: null },
  ranked: { method: "" },
};
const form = byId("query");
const fields = [...form.elements].filter((field) => field.name && field.name !== "mode");
const change = (name, value) => edit({ ...(value ? DISPLACES[name] : {}), [name]: value });

// A choice that this graph lacks stays, so that the server refuses it and no default takes its place unseen.
function offer(select, choices, chosen) {
  const values = [...new Set([...choices, chosen].filter(Boolean))];
  if (String(values) !== select.dataset.offered) fill(select, new Option("automatic", ""), values.map((value) => new Option(value)));
  select.dataset.offered = values;
}

function showFile(name, file) {
  const remove = button("×", () => edit({ [name]: null, only: null }), { "aria-label": `Remove ${file?.name ?? file}` });
  fill(byId(`${name}-chosen`), file?.name && element("li", {}, element("span", {}, file.name), remove));
}

function showTerms(terms) {
  const replace = (term, ...others) => {
    edit({ terms: terms.flatMap((one) => (one === term ? others : [one])) });
    byId("term").focus();
  };
  fill(byId("terms"), terms.map((term) => element(
    "li", {},
    element("span", { title: term.id }, term.name),
    button("absent", () => replace(term, { ...term, absent: !term.absent }), { "aria-pressed": String(term.absent), "aria-label": `${term.name} is absent` }),
    button("×", () => replace(term), { "aria-label": `Remove ${term.name}` }),
  )));
}

function showForm({ mode, options }) {
  const query = draft();
  const views = [mode, ranksDiseases(query) ? "to-diseases" : "to-genes"];
  form.elements.mode.value = mode;
  for (const part of form.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.split(" ").some((one) => views.includes(one));
  const hasOneMethod = mode === "like" || query.ranked === "diseases";
  offer(form.elements.method, hasOneMethod ? [] : options?.methods[mode === "genes" ? "phenotypes" : "genes"] ?? [], query.method);
  offer(form.elements.network, options?.networks ?? [], query.network);
  offer(form.elements.release, options?.releases ?? [], query.release);
  for (const field of fields) {
    const value = query[field.name];
    if (FILES.includes(field.name)) showFile(field.name, value);
    else if (field.type === "checkbox") field.checked = Boolean(value);
    else if (field.value !== (value ?? "")) field.value = value ?? "";
    if (value && field.closest("details")) field.closest("details").open = true;
  }
  showTerms(query.terms);
}

function addTerm({ id, name }) {
  const terms = [...draft().terms.filter((term) => term.id !== id), { id, name, absent: false }];
  edit({ terms, phenopacket: null });
}

// Text that was not picked from the list is read by the server, as the command reads it.
const addTyped = (text) => addTerm({ id: text.trim(), name: text.trim() });
const clearTyped = () => edit({ typed_term: "" });

function submit() {
  if (draft().typed_term?.trim()) addTyped(draft().typed_term);
  ask({ ...draft(), typed_term: "" });
}

// The server names options as the command does.
export function inFormsWords(message) {
  return message.replace(/--([a-z][a-z-]+)/g, (option, name) => {
    const field = form.elements[{ candidates: "file", terms: "typed_term", excluded: "typed_term" }[name] ?? name.replaceAll("-", "_")];
    if (!field?.labels) return option;
    field.closest("details")?.setAttribute("open", "");
    return `“${field.labels[0].innerText.trim() || field.labels[0].textContent.trim()}”`;
  });
}

form.oninput = ({ target }) => {
  if (target.name === "mode") update({ mode: target.value });
  else if (target.type === "file") {
    if (target.files.length) change(target.name, target.files[0]);
    target.value = "";
  } else change(target.name, target.type === "checkbox" ? target.checked : target.value);
};
form.onsubmit = (event) => {
  event.preventDefault();
  submit();
};
byId("example").onclick = () => ask(fromLink(new URLSearchParams(`mode=${draft().mode}&${EXAMPLES[draft().mode]}`)));
finder(form.elements.phenotype, "phenotype", { onPick: ({ id, name }) => ask({ ...draft(), phenotype: `${name} (${id})` }), onNoMatch: submit });
finder(byId("term"), "term", {
  onEnter: clearTyped,
  onNoMatch: addTyped,
  onPick: (match, wasClicked) => {
    addTerm(match);
    if (wasClicked) clearTyped();
  },
});
follow(["mode", "drafts", "options"], showForm);
