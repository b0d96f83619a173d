// The code of a page's cells, as the book has it and as the reader has edited it.
// website/cells.py puts the book's in the page.

import { names, slot } from "./storage.js";

const watchers = [];

export const cells = JSON.parse(document.getElementById("ea-cells")?.textContent ?? "[]").map(
  ({ code, ...facts }, number) => {
    const box = document.getElementById(`cell-${number}`);
    const input = box?.querySelector(".cell_input");
    const stored = input && !facts.obstacle ? slot(names.cell(code)) : undefined;
    return { ...facts, number, original: code, code: stored?.get() ?? code, box, input, stored };
  },
);

export const isEdited = ({ code, original }) => code !== original;

// Returns whether the browser will keep the edit.
export function setCode(cell, code) {
  cell.code = code;
  const kept = cell.stored.set(isEdited(cell) ? code : null);
  for (const watcher of watchers) watcher();
  return kept || !isEdited(cell);
}

// The watcher is called now, and after each edit to any cell.
export function watchEdits(watcher) {
  watchers.push(watcher);
  watcher();
}

const downTo = (cell) => cells.slice(0, cell.number + 1);

// The edits down to a cell, as text. A result holds for as long as this stays the same.
export function editsDownTo(cell) {
  const edited = downTo(cell).filter(isEdited);
  return JSON.stringify(edited.map(({ number, code }) => [number, code]));
}
export const NO_EDITS = "[]";

// The cells down to one, for the runner. Code that the reader cannot see is left out.
export function readersCells(cell) {
  const seen = (each) => ({
    code: each.input ? each.code : "",
    edited: isEdited(each),
    skipped: isEdited(each) || !each.input ? {} : each.skipped,
  });
  return JSON.stringify(downTo(cell).map(seen));
}

// The same cells as the book has them, with those that it hides.
export function booksCells(cell) {
  const own = ({ original, skipped }) => ({ code: original, edited: false, skipped });
  return JSON.stringify(downTo(cell).map(own));
}
