// What can be done with a ranking: download it, keep its report, share it, save it. Each ranking gets a bar of its own.
import { button, copy, download, element, fill } from "./dom.js";
import { inFormsWords } from "./form.js";
import { hasFile } from "./query.js";
import { request } from "./server.js";
import { state } from "./state.js";

// `shown` has the query, its path and body, its title, and the `order` of its table.
export function actions(shown, hasSeveralGroups) {
  const { query, path, body, title } = shown;
  const message = element("div", { id: "message", role: "status" });

  // The button rests until the work is done, so a double click does it once.
  async function attempt(control, work) {
    if (control.disabled) return;
    control.disabled = true;
    fill(message, "Working…");
    fill(message, await work().catch((error) => element("span", { class: "trouble" }, inFormsWords(error.message))));
    control.disabled = false;
  }

  async function downloadRows() {
    const isCut = hasSeveralGroups && body.top;
    const rows = await request(path, { ...body, top: isCut ? body.top : 0, format: "tsv", ...shown.order });
    download(rows, isCut ? `first ${body.top} ${title}` : title, "tsv");
    return isCut ? `The file has the first ${body.top} rows of each.` : "The file has all the rows.";
  }

  async function save(overwrite) {
    const saved = name.value.trim();
    try {
      await request(path, { ...body, save: saved, overwrite });
    } catch (error) {
      if (error.status !== 409) throw error;
      return [`${error.message} Replace it? `, button("Replace", () => attempt(saveButton, () => save(true))), " ", button("Keep it", () => fill(message))];
    }
    return `Saved in the graph as the gene set ${saved}.`;
  }

  const name = element("input", { id: "save-name", "aria-label": "Name of the gene set", placeholder: "Name", required: "", maxlength: 100, oninput: () => fill(message) });
  const saveButton = element("button", {}, "Save to graph");
  const onsubmit = (event) => {
    event.preventDefault();
    if (!message.textContent.startsWith("Saved")) attempt(saveButton, () => save(false));
  };
  const downloadReport = async () => download(await request(path, { ...body, format: "html" }), title, "html");
  return [
    element(
      "div", { class: "bar" },
      element("h2", { id: "heading", tabindex: -1 }, title),
      button("Download", ({ target }) => attempt(target, downloadRows), { id: "download" }),
      button("Report", ({ target }) => attempt(target, downloadReport), { id: "report" }),
      !hasFile(query) && button("Copy link", () => copy(location.href, message, "The link is copied."), { id: "share" }),
      query.mode === "genes" && state.options.can_save && element("form", { id: "save", onsubmit }, name, saveButton),
    ),
    message,
  ];
}
