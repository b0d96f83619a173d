// A caption's links. The build wrote the files of the printed figure, but the page may be showing
// another setting, or the reader's own run. Python then writes the CSV. It has no Matplotlib to
// draw the SVG, so that link says which picture it gives.

import { booksCells, cells } from "./code.js";
import { python } from "./python.js";
import { make, saveAs } from "./tools.js";

const BYTE_ORDER_MARK = "\ufeff"; // Without it, Excel would garble every Greek letter.
const NOT_THE_RUN = "SVG (of the book's figure, not your run)";
const NOT_THE_SETTING = "SVG (at the book's settings, not these)";

export function setUpDownload(link) {
  const before = ({ box }) => box?.compareDocumentPosition(link) & Node.DOCUMENT_POSITION_FOLLOWING;
  const cell = cells.findLast(before);
  if (link.pathname.endsWith(".svg")) setUpSvg(link, cell);
  else setUpCsv(link, cell);
}

// What a cell shows now, its widget if it has one, and whether that is the printed figure.
function showing(cell) {
  const shown = cell.box.querySelector(cell.ran ? ".ea-result" : ".cell_output");
  const widget = [...shown.querySelectorAll(".ea-explorer")].at(-1);
  return { shown, widget, printed: !cell.ran && widget?.dataset.printed !== "false" };
}

function setUpSvg(link, cell) {
  function rename() {
    const other = cell.ran ? NOT_THE_RUN : NOT_THE_SETTING;
    // Safari drops a click if the text under it is replaced meanwhile, so the node must stay.
    link.firstChild.data = showing(cell).printed ? "SVG" : other;
  }
  const changes = { subtree: true, childList: true, attributeFilter: ["data-printed"] };
  new MutationObserver(rename).observe(cell.box, changes);
  rename();
}

function setUpCsv(link, cell) {
  const status = make("span", { role: "status", className: "ea-note" });
  link.after(" ", status);
  let waiting = false;

  function follow({ text }) {
    if (waiting) status.textContent = text || "Writing the numbers…";
  }
  python.watch(follow);

  link.addEventListener("click", async (event) => {
    const { shown, widget, printed } = showing(cell);
    if (printed) return;
    event.preventDefault();
    if (waiting) return;
    if (!shown.querySelector(".ea-view")) {
      status.textContent = "Its cell shows no figure now. Press Reset for the book's.";
      return;
    }
    waiting = true;
    const given = [cell.ran ?? booksCells(cell), widget?.dataset.setting ?? "{}"];
    const asked = python.call("numbers", given);
    follow(python.status());
    const { csv, error } = await asked.then(JSON.parse, ({ message }) => ({ error: message }));
    waiting = false;
    status.textContent = csv ? "" : `There are no numbers to save. ${error ?? ""}`;
    if (csv)
      saveAs(
        link.pathname.split("/").pop(),
        new Blob([BYTE_ORDER_MARK, csv], { type: "text/csv" }),
      );
  });
}
