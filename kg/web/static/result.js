// The answer to the query that was asked. It is made anew for each, so nothing of an earlier one stays.
import { actions } from "./actions.js";
import { button, byId, count, downloadSvg, element, fill } from "./dom.js";
import { explain } from "./explanation.js";
import { inFormsWords } from "./form.js";
import { geneLink, joined, publisherLink } from "./links.js";
import { plot } from "./plot.js";
import { isNarrowed, obstacle, rankingRequest, ranksDiseases, titleOf } from "./query.js";
import { request } from "./server.js";
import { ask, follow, state } from "./state.js";
import { rankingTable } from "./table.js";

const LISTED_IDS = 2000;
const LISTED_SETS = 100;
const isKnown = (row) => row.known || Boolean(row.known_for);
const listsKnownApart = (query) => query.mode === "disease" && !isNarrowed(query);

async function answerTo(query) {
  const [path, body] = await rankingRequest(query);
  // The known genes must not use up the rows.
  if (listsKnownApart(query)) body.top += (await request(path, { ...body, top: null })).rows.filter(isKnown).length;
  const answer = await request(path, body);
  return { query, path, body, answer, title: titleOf(query, answer), order: { sort: "rank", descending: false } };
}

function resolutions(ids, notes) {
  const groups = Map.groupBy(ids, (one) => one.status);
  const doubtful = ids.filter((one) => !["used", "left out"].includes(one.status));
  const line = (one) => element(
    "li", { class: !["used", "renamed", "left out"].includes(one.status) && "trouble" },
    `${one.given}: ${one.status}${one.id ? ` → ${one.name} (${one.id})` : ""}${one.note ? `; ${one.note}` : ""}`,
  );
  return element(
    "details", { id: "ids", open: doubtful.length + notes.length > 0 && "" },
    element("summary", {}, `Your input: ${[...groups].map(([status, all]) => `${all.length.toLocaleString("en")} ${status}`).join(", ")}`),
    element("ul", {}, notes.map((note) => element("li", {}, inFormsWords(note))), [...doubtful, ...(groups.get("used") ?? []), ...(groups.get("left out") ?? [])].slice(0, LISTED_IDS).map(line)),
  );
}

function knownGenes(rows) {
  const groups = Map.groupBy(rows, (row) => `${row.known ? "Known" : "Known for a sibling disease"}, from ${row.source}`);
  const byName = (genes) => genes.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  return [...groups].map(([heading, genes]) => element(
    "p", { class: "known-genes" }, element("b", {}, `${heading} (${genes.length}): `), joined(byName(genes).map((row) => geneLink(row.id, row.name))),
  ));
}

function aboutPatient({ signs_to_check: signs = [], similar_cases: cases = [] }) {
  const list = (heading, items) => items.length > 0 && element("details", { class: "aside" }, element("summary", {}, heading), element("ul", {}, items.map((item) => element("li", {}, item))));
  return [
    list("Signs that would best tell the leading diseases apart", signs.map((one) => [`${one.sign} `, publisherLink(one.id), ` points to ${one.points_to}`])),
    list("The most similar solved cases", cases.map((one) => `${one.case} (${one.similarity.toFixed(2)}): ${[one.gene, one.disease].filter(Boolean).join(", ")}`)),
  ];
}

// The rows of one set or patient.
function group(shown, name, allRows) {
  const { query, answer } = shown;
  const rows = allRows.filter((row) => !(listsKnownApart(query) && isKnown(row)));
  const onExplain = (row) => explain(query, row);
  const table = element("div", { class: "scroll" });
  const showTable = () => fill(table, rankingTable(rows, { isGene: !ranksDiseases(query), order: shown.order, onExplain, onSort }));
  function onSort(order) {
    shown.order = order;
    showTable();
    byId(`sort-${order.sort}`).focus();
  }
  if (rows.length) showTable();
  const patient = answer.patients?.find((one) => (one.patient ?? undefined) === name);
  const drawn = query.mode === "genes" && plot(rows, onExplain);
  const cut = allRows.length >= shown.body.top ? "The first " : "";
  return [
    patient?.verdict && patient.verdict !== answer.verdict && element("p", { class: "verdict" }, patient.verdict),
    listsKnownApart(query) && knownGenes(allRows.filter(isKnown)),
    drawn && element("figure", { id: "plot" }, element("div", { class: "scroll" }, drawn), button("Save as SVG", () => downloadSvg(drawn, name ?? shown.title))),
    patient && aboutPatient(patient),
    element("p", { id: "made-with" }, `${cut}${count(rows.length, listsKnownApart(query) ? "candidate" : "row")}, by ${answer.method}, on network ${answer.network} and release ${answer.release}.`),
    table,
  ];
}

function ranking(shown) {
  const { answer } = shown;
  const groups = Map.groupBy(answer.rows, (row) => row.set ?? row.patient);
  const [names, rows] = [[...groups.keys()], element("div")];
  const showGroup = (name) => fill(rows, names.length ? group(shown, name, groups.get(name)) : element("p", {}, "No row passes the filter."));
  const chooser = element("select", { id: "group", onchange: () => showGroup(names[chooser.selectedIndex]) }, names.map((name) => new Option(name)));
  showGroup(names[0]);
  return [
    actions(shown, names.length > 1),
    answer.verdict && element("p", { class: "verdict" }, answer.verdict),
    answer.reading.length > 0 && element("p", { id: "reading" }, inFormsWords(answer.reading.join(" "))),
    resolutions(answer.ids, answer.notes.filter((note) => ![answer.verdict, ...answer.reading].includes(note))),
    names.length > 1 && element("div", { class: "field" }, element("label", { for: "group" }, `One of ${count(names.length, answer.patients ? "patient" : "set")}`), chooser),
    rows,
  ];
}

function setsToPick(query, sizes) {
  const sets = Object.entries(sizes).sort((a, b) => b[1] - a[1]);
  const list = element("ul", { id: "sets-to-pick" });
  function showMatching(words) {
    const matching = sets.filter(([name]) => words.toLowerCase().split(/\s+/).every((word) => name.toLowerCase().includes(word)));
    fill(
      list,
      matching.slice(0, LISTED_SETS).map(([name, size]) => element("li", {}, button(name, () => ask({ ...query, only: name })), element("small", {}, count(size, "gene")))),
      matching.length > LISTED_SETS && element("li", {}, `and ${count(matching.length - LISTED_SETS, "smaller one")}: type to narrow the list`),
    );
  }
  showMatching("");
  return [
    element("h2", { id: "heading", tabindex: -1 }, `Pick one of the ${count(sets.length, "set")} of this file`),
    element("div", { class: "field" }, element("input", { id: "set-filter", type: "search", "aria-label": "Find a set or trait", placeholder: "Find a set or trait", oninput: ({ target }) => showMatching(target.value) })),
    list,
  ];
}

const problem = (text) => element("p", { id: "error", role: "alert" }, text);

async function showResult({ asked, options }) {
  const place = byId("answer");
  byId("welcome").hidden = Boolean(asked);
  if (!asked || !options) return fill(place);
  if (obstacle(asked)) return fill(place, problem(obstacle(asked)));
  fill(place, element("p", { role: "status" }, "Ranking…"));
  const parts = await answerTo(asked).then(ranking).catch((error) => (error.sets ? setsToPick(asked, error.sets) : problem(inFormsWords(error.message))));
  if (state.asked !== asked) return;
  fill(place, parts);
  byId("heading")?.focus({ preventScroll: true });
  if (byId("results").offsetTop > byId("query").offsetTop) byId("results").scrollIntoView(); // on a phone, it is below the form
}

follow(["asked", "options"], showResult);
