// The page of a reader's progress: it shows their work, saves it, and loads or shows a file.

import { discardButton } from "../earlier.js";
import { putInUse } from "../names.js";
import { downloadJson, persist } from "../network.js";
import { isBlocked, keptFor, storedWork, update } from "../storage.js";
import { button, EDITION, make, saveAs } from "../tools.js";
import { read, written } from "./file.js";
import { counted, report } from "./report.js";
import { merge } from "./work.js";

const BLOCKED = "This browser lets the book keep nothing. Allow it to store data for this site.";
const FULL = "This browser has no room left for the book's work.";
const SWAPPED = "That version is now in its cell. Reload its chapter, if that is open.";
const UNCHANGED = "Your own progress is unchanged.";

// A button that asks for a file. The same file can be chosen twice.
function chooser(words, chosen) {
  const input = make("input", { type: "file", hidden: true });
  input.addEventListener("change", () => {
    const [file] = input.files;
    input.value = "";
    if (file) chosen(file);
  });
  return [button(words, () => input.click()), input];
}

function outcome({ answers, edits, asides }) {
  if (answers + edits + asides === 0) return "Your answers and edits stay as they were.";
  const added = `That added ${counted(answers, "answer")} and ${counted(edits, "edit")}.`;
  const aside = ` It set aside ${counted(asides, "second version")}, which you can use below.`;
  return `${added}${asides ? aside : ""} No code has run. Reload any chapter that is open.`;
}

async function setUp(place) {
  const status = make("p", { role: "status", tabIndex: -1 }, "Loading the list of exercises…");
  const banner = make("div", { className: "ea-guest", hidden: true });
  const list = make("div");
  let guest; // The work in a file that is only being looked at.

  function say(message, failed = false) {
    status.textContent = message;
    status.classList.toggle("ea-refused", failed);
  }

  place.replaceChildren(status);
  const book = await persist(
    () => downloadJson(`${EDITION}progress.json`, "no-cache"),
    () => say("The list of exercises could not be loaded. Trying again…", true),
  );

  function show() {
    const open = [...list.querySelectorAll("details[id][open]")].map(({ id }) => id);
    list.replaceChildren(...report(book, guest ?? storedWork(), guest ? () => [] : buttonsFor));
    for (const fold of list.querySelectorAll("details[id]")) fold.open = open.includes(fold.id);
    banner.hidden = !guest;
    saver.hidden = Boolean(guest); // It would not be clear whose work it saved.
  }

  // The button that was pressed has gone, so the message takes the focus.
  function conclude(message, failed) {
    show();
    say(message, failed);
    status.focus();
  }

  function buttonsFor(page, name, text, cell) {
    const discard = discardButton(page, name, text, () => conclude("Discarded."));
    if (!cell) return [discard];
    const use = button("Use this version", () => {
      const used = update((work) => putInUse(keptFor(work, page), cell.name, text));
      conclude(used ? SWAPPED : FULL, !used);
    });
    return [use, discard];
  }

  function save() {
    const work = storedWork();
    if (work.size === 0) return say(isBlocked() ? BLOCKED : "There is nothing to save yet.", true);
    saveAs("eatheory-progress.json", new Blob([written(work)], { type: "application/json" }));
    say("Look for eatheory-progress.json among your downloads.");
  }

  async function load(file) {
    const { work } = await read(file);
    let added;
    const stored = update((own) => {
      added = merge(book, own, work);
    });
    if (!stored) throw new Error(`${isBlocked() ? BLOCKED : FULL} You can still look at the file.`);
    guest = undefined;
    show();
    say(`Loaded “${file.name}”. ${outcome(added)}`);
  }

  async function look(file) {
    const { work, saved } = await read(file);
    const time = saved.toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });
    const when = Number.isNaN(saved.getTime()) ? "" : `, saved on ${time}`;
    const back = button("Back to my own", () => {
      guest = undefined;
      conclude("This is your own progress.");
    });
    banner.replaceChildren(make("span", {}, `Looking at “${file.name}”${when}`), back);
    guest = work;
    show();
    say(UNCHANGED);
  }

  const refuse = ({ message }) => say(`${message} ${UNCHANGED}`, true);
  const saver = button("Save to a file", save);
  const actions = make(
    "div",
    { className: "ea-actions" },
    saver,
    ...chooser("Load my file", (file) => load(file).catch(refuse)),
    ...chooser("Look at a file", (file) => look(file).catch(refuse)),
  );
  status.before(actions);
  status.after(banner, list);
  say(isBlocked() ? BLOCKED : "", isBlocked());
  show();
  addEventListener("storage", () => guest || show()); // From another tab.
  addEventListener("pageshow", ({ persisted }) => persisted && show()); // After Back.
}

const place = document.getElementById("ea-progress");
if (place) setUp(place);
