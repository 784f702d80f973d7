// A text box that suggests phenotypes or terms as one types (the ARIA combobox pattern).
import { element, latestOnly, request } from "./dom.js";

export function finder(input, kind, onPick) {
  const list = element("ul", { id: `${input.id}-matches`, role: "listbox", "aria-label": "Matches", hidden: "" });
  let matches = [];
  let active = 0;
  input.after(list);
  Object.assign(input, { role: "combobox", autocomplete: "off", ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", list.id);

  function show(found, position = 0) {
    [matches, active] = [document.activeElement === input ? found : [], position];
    list.replaceChildren(...matches.map((match, at) => element(
      "li",
      { id: `${list.id}-${at}`, role: "option", "aria-selected": at === active, onmousedown: (event) => pick(event, match) },
      `${match.name} `,
      element("small", {}, match.id),
    )));
    list.hidden = !matches.length;
    input.ariaExpanded = !list.hidden;
    input.setAttribute("aria-activedescendant", matches.length ? `${list.id}-${active}` : "");
  }

  const suggest = latestOnly((q) => (q ? request(`search?${new URLSearchParams({ q, kind })}`) : []), (found) => show(found), () => show([]));

  function pick(event, match) {
    event.preventDefault();
    suggest("");
    onPick(match);
  }

  input.oninput = () => suggest(input.value.trim());
  input.onblur = () => show([]);
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!matches.length) return;
    if (event.key === "Enter") pick(event, matches[active]);
    if (event.key === "Escape") show([]);
    if (step) {
      event.preventDefault();
      show(matches, (active + step + matches.length) % matches.length);
    }
  };
  show([]);
}
