// A text box that suggests diseases or terms as one types (the ARIA combobox pattern).
import { element, fill } from "./dom.js";
import { request } from "./server.js";

// Enter picks the marked match of what the box holds now, or calls `onNoMatch`. `onEnter` does not wait for that.
export function finder(input, kind, { onPick, onNoMatch, onEnter = () => {} }) {
  const list = element("ul", { id: `${input.id}-matches`, role: "listbox", "aria-label": "Matches", hidden: "" });
  let shown = { text: "", matches: [], active: 0 };
  input.after(list);
  Object.assign(input, { role: "combobox", autocomplete: "off", ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", list.id);

  const search = async (q) => (q.trim() && q.length <= 300 ? request(`search?${new URLSearchParams({ q, kind })}`).catch(() => []) : []);

  function show(text, matches = [], active = 0) {
    shown = { text, matches, active };
    fill(list, matches.map((match, at) => element(
      "li",
      { id: `${list.id}-${at}`, role: "option", "aria-selected": String(at === active), onmousedown: (event) => { event.preventDefault(); pick(match); } },
      `${match.name} `,
      element("small", {}, match.id),
    )));
    list.hidden = !matches.length;
    input.ariaExpanded = !list.hidden;
    input.setAttribute("aria-activedescendant", matches.length ? `${list.id}-${active}` : "");
  }

  function pick(match, typed) {
    show(null);
    if (match) onPick(match, typed === undefined);
    else onNoMatch(typed);
  }

  input.addEventListener("input", async () => {
    const text = input.value;
    const matches = await search(text);
    if (input.value === text && document.activeElement === input) show(text, matches);
  });
  input.onblur = () => show(null);
  input.onkeydown = async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const { text, matches, active } = shown;
    if (event.key === "Escape") show(input.value);
    if (step && matches.length) {
      event.preventDefault();
      show(text, matches, (active + step + matches.length) % matches.length);
    }
    if (event.key === "Enter" && input.value.trim()) {
      event.preventDefault();
      const typed = input.value;
      onEnter();
      pick(typed === text ? matches[active] : (await search(typed))[0], typed);
    }
  };
  show(null);
}
