// Starts the page. Each of these modules follows the state.
import { readAddress } from "./address.js";
import { byId, element, fill } from "./dom.js";
import "./form.js";
import "./pages.js";
import "./result.js";
import { request } from "./server.js";
import { state, update } from "./state.js";

update({ drafts: { ...state.drafts } });
readAddress();
request("options").then(
  (options) => update({ options }),
  (error) => fill(byId("answer"), element("p", { id: "error", role: "alert" }, error.message)),
);
