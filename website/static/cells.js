// Lets the reader run and edit a page's cells, and marks each output that an edit has outdated.

import {
  cells,
  editsDownTo,
  isEdited,
  NO_EDITS,
  readersCells,
  setCode,
  watchEdits,
} from "./code.js";
import { setUpDownload } from "./downloads.js";
import { showEarlierEdits } from "./earlier.js";
import { linkToProgress, setUpExercise } from "./exercises.js";
import { show } from "./outputs.js";
import { python } from "./python.js";
import { button, load, make } from "./tools.js";

const KEYS = "Shift+Enter runs it. Esc leaves the editor.";
const EDITED = "Edited. Run it to update the output.";
const UNSAVED = "Edited, but this browser will not keep the edit after a reload.";
const UNFINISHED = "A cell above had not finished, so this one has not run.";
const OUTDATED = "Out of date: this is from before an edit. ";
const NOT_YOURS = "This comes from the book's own code, and not from your edit above.";

// Put a note over a cell's output. Returns a function that shows or hides it.
function outdatedNote({ box }, ...content) {
  const note = make("div", { className: "ea-note" }, ...content);
  box.querySelector(".cell_output, .ea-result")?.before(note);
  return (outdated) => {
    box.classList.toggle("ea-outdated", outdated);
    note.hidden = !outdated || !box.querySelector(".cell_output, .ea-result:not(:empty)");
  };
}

// How many characters of a block of code come before a click.
function placeOf(pre) {
  const { anchorNode, anchorOffset } = getSelection();
  if (!pre.contains(anchorNode)) return undefined;
  const range = document.createRange();
  range.setStart(pre, 0);
  range.setEnd(anchorNode, anchorOffset);
  return range.toString().length;
}

function setUp(cell) {
  const { box, input, original, number } = cell;
  const runButton = button("Run", () => (running ? running.abort() : run()));
  const resetButton = button("Reset", reset);
  const progress = make("progress", { hidden: true, ariaLabel: "Loading Python" });
  const status = make("span", { role: "status" });
  const tools = [runButton, button("Edit", () => edit()), resetButton, progress, status];
  const listing = input.querySelector(".highlight-ipython3");
  const result = make("div", { className: "ea-result" });
  runButton.className = "ea-run";
  input.append(make("div", { className: "ea-tools" }, ...tools));
  box.append(result);
  box.classList.add("ea-runnable");
  const mark = outdatedNote(cell, OUTDATED, button("Update", run));
  let editor, running;
  let showing = new AbortController();
  let basis = NO_EDITS; // The edits from which the output was made.
  let ranCode = original;
  let reached; // The number of the cell that this one's run has got to.

  function refresh(message) {
    mark(editsDownTo(cell) !== basis);
    box.classList.toggle("ea-ran", Boolean(cell.ran));
    resetButton.hidden = !isEdited(cell) && !cell.ran && !running;
    // Safari drops a click if the text under it is replaced meanwhile, so the node must stay.
    runButton.firstChild.data = running ? "Stop" : "Run";
    if (!running) status.textContent = message ?? (cell.code === ranCode ? "" : EDITED);
  }

  function follow({ state, text, fraction }) {
    progress.hidden = !running || state !== "loading";
    progress.value = fraction;
    const busy = reached < number ? "Running the cells above, from your first edit…" : "Running…";
    if (running) status.textContent = state === "ready" ? busy : text;
  }
  python.watch(follow);

  function clear() {
    showing.abort();
    showing = new AbortController();
    result.replaceChildren();
  }

  async function run() {
    if (running) return;
    const { code } = cell;
    const given = readersCells(cell);
    const edits = editsDownTo(cell);
    const shown = [];
    running = new AbortController();
    reached = number;
    const { signal } = running;
    showing.abort(); // A widget from the last run may have Python in a loop.
    // The last output stays until there is something to put in its place.
    const replace = () => {
      if (shown.length === 0) clear();
      cell.ran = given;
      basis = edits;
      ranCode = code;
      refresh();
    };
    let message = "Done.";
    const add = (output) => {
      if ("running" in output) {
        reached = output.running;
        return follow(python.status());
      }
      replace();
      shown.push(show(result, output, given, showing.signal));
      if ("error" in output) {
        message = output.above
          ? "Done, but a cell above has an error."
          : "It stopped with an error.";
      }
      if (output.cell < number) {
        result.append(make("a", { href: `#cell-${output.cell}` }, "Go to that cell"));
      }
    };
    refresh();
    const done = python.call("run", [given], { show: add, signal });
    follow(python.status());
    try {
      await done;
      replace();
    } catch (error) {
      if (signal.reason === "reset") message = "";
      else if (!signal.aborted) add({ error: `Python had to be restarted. ${error.message}` });
      else {
        if (reached < number) add({ error: UNFINISHED, cell: reached });
        message = "Stopped.";
      }
    }
    await Promise.all(shown);
    running = undefined;
    progress.hidden = true;
    refresh(cell.code === code || !message ? message : undefined);
  }

  function change(code) {
    if (!setCode(cell, code)) refresh(UNSAVED);
  }

  async function open() {
    try {
      const { createEditor } = await load("editor.js");
      if (editor) return;
      const place = make("div", { className: "ea-editor highlight" });
      listing.after(place);
      listing.hidden = true;
      editor = createEditor(place, cell.code, { change, run, leave: () => runButton.focus() });
    } catch {
      refresh("The editor could not be loaded. Check your connection, and press Edit again.");
    }
  }

  async function edit(place) {
    await open();
    if (!editor) return;
    editor.focus(place === undefined ? place : Math.min(place, cell.code.length));
    refresh(KEYS);
    python.start(); // It can arrive while the reader types.
  }

  function reset() {
    running?.abort("reset");
    clear();
    cell.ran = undefined;
    basis = NO_EDITS;
    ranCode = original;
    if (editor)
      editor.replace(original); // Undo can still bring the edit back.
    else listing.querySelector("pre").textContent = original;
    change(original);
    runButton.focus();
  }

  listing.addEventListener("click", ({ target }) => {
    const pre = target.closest("pre");
    // Someone who has dragged over the code means to copy it.
    if (pre && getSelection().isCollapsed) edit(placeOf(pre));
  });
  watchEdits(refresh);
  if (isEdited(cell)) {
    listing.querySelector("pre").textContent = cell.code;
    open();
  }
}

// The page cannot run this cell, so its output is always the book's.
function setUpFixed(cell) {
  if (cell.input) {
    const note = `${cell.obstacle} To run it, download the notebook.`;
    cell.input.append(make("div", { className: "ea-tools ea-obstacle" }, note));
  }
  const mark = outdatedNote(cell, NOT_YOURS);
  // Code that the page hides is cut off from the reader's names, so only its own sources count.
  const sources = cell.input ? cells.slice(0, cell.number) : cell.needs.map((n) => cells[n]);
  watchEdits(() => mark(sources.some(isEdited)));
}

for (const cell of cells.filter(({ box }) => box)) {
  const forms = cell.box.querySelectorAll(".ea-question");
  for (const [part, form] of forms.entries()) setUpExercise(form, cell, part);
  if (cell.stored) setUp(cell);
  else if (forms.length === 0) setUpFixed(cell);
}
for (const link of document.querySelectorAll(".ea-caption .ea-download")) setUpDownload(link);
showEarlierEdits();
linkToProgress();
