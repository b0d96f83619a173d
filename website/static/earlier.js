// Shows the edits that are in no cell. A new edition has changed the cell, or it holds another.

import { isAside, kindOf, subjectOf } from "./names.js";
import { arrivedWith, HERE, keptFor, names, update } from "./storage.js";
import { button, listing, make, progressLink } from "./tools.js";

const CHANGED = "This edition has changed or removed its cell.";
const SECOND = "This is a second version, from a file or from another tab.";

// `more` goes under the edit.
export function looseEdit(name, text, ...more) {
  // It is filled when opened. The theme measures all code, which in a closed fold is very slow.
  const former = make("details", {}, make("summary", {}, "The cell before this edit"));
  former.addEventListener("toggle", () => former.append(listing(subjectOf(name))), { once: true });
  return make(
    "div",
    { className: "ea-loose" },
    make("p", {}, isAside(name) ? SECOND : CHANGED),
    listing(text),
    former,
    make("div", { className: "ea-note" }, ...more),
  );
}

export function discardButton(page, name, text, done) {
  return button("Discard", (event) => {
    if (!confirm("Discard this edit for good?")) return;
    update((work) => {
      const kept = keptFor(work, page);
      if (kept.get(name) === text) kept.delete(name); // Another tab may have reused the name.
    });
    done(event);
  });
}

// Call this once every cell and exercise has taken its name.
export function showEarlierEdits() {
  const loose = names.unclaimed().filter((name) => kindOf(name) === "edit");
  if (loose.length === 0) return;
  const remove = ({ target }) => target.closest(".ea-loose").remove();
  const entry = (name) => {
    const text = arrivedWith.get(name);
    return looseEdit(name, text, discardButton(HERE, name, text, remove));
  };
  const parts = [
    make("summary", {}, "Your edits that are in no cell of this page"),
    make(
      "p",
      {},
      "Copy what you want to keep. ",
      progressLink(),
      " lists these for every chapter.",
    ),
    ...loose.map(entry),
  ];
  document
    .querySelector("article h1")
    .after(make("details", { className: "ea-fold ea-earlier" }, ...parts));
}
