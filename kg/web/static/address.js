// Keeps the address and the state alike. It is all in the fragment, which browsers send to no server.
import { fromLink, toLink } from "./query.js";
import { follow, showing, update } from "./state.js";

const PAGES = ["gene", "disease", "sets"];
const queries = new Map(); // by the key of their entry in the history; they may hold files, which an address cannot
let isReading = false;

export const pageLink = (kind, id = "") => `#${new URLSearchParams({ [kind]: id })}`;

export function readAddress() {
  const link = new URLSearchParams(location.hash.slice(1));
  const kind = PAGES.find((one) => link.has(one));
  isReading = true;
  update(kind ? { page: { kind, id: link.get(kind) } } : showing(queries.get(history.state) ?? (link.size ? fromLink(link) : null)));
  isReading = false;
}

follow(["asked"], ({ asked }) => {
  if (isReading) return;
  const [key, address] = [`${performance.timeOrigin} ${queries.size}`, `#${toLink(asked)}`];
  queries.set(key, asked);
  history[address === location.hash ? "replaceState" : "pushState"](key, "", address);
});
addEventListener("popstate", readAddress);
