// All that the page knows. The form, the address and the result each follow it, and change it only through `update`.
import { emptyQuery, MODES } from "./query.js";

export const state = {
  options: null, // what the server offers
  page: { kind: "rank" }, // or a gene's, a disease's, or that of the saved sets
  mode: "genes",
  drafts: Object.fromEntries(MODES.map((mode) => [mode, emptyQuery(mode)])), // each tab keeps its own
  asked: null, // the query whose answer is shown
};
const followers = [];

// Calls `follower` whenever one of these parts of the state changes.
export const follow = (parts, follower) => followers.push([parts, follower]);

export function update(changes) {
  const changed = Object.keys(changes).filter((part) => changes[part] !== state[part]);
  Object.assign(state, changes);
  for (const [parts, follower] of followers) if (parts.some((part) => changed.includes(part))) follower(state);
}

export const draft = () => state.drafts[state.mode];
const drafting = (query) => ({ mode: query.mode, drafts: { ...state.drafts, [query.mode]: query } });
export const edit = (changes) => update(drafting({ ...draft(), ...changes }));
export const showing = (query) => ({ page: { kind: "rank" }, asked: query, ...(query && drafting(query)) });
export const ask = (query) => update(showing({ ...query }));
