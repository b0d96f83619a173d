// The reader's work in the browser's storage. A key is the page's path and a name from names.js.
// `work` is a Map from each page, such as "chapters/05_mutation_survival", to what is kept for it.

import { namer, setAside } from "./names.js";
import { SITE } from "./tools.js";

const BOOK = `eatheory ${SITE.pathname}`;
const keyOf = (page, name) => `${BOOK}${page}\n${name}`;

export const HERE = location.pathname.slice(SITE.pathname.length).replace(/\.html$/, "");

// A page is one folder down. Anything deeper belongs to another copy of the book on this host.
export const isPage = (page) => /^[^/\n]+\/[^/\n]*$/.test(page);

function attempt(action) {
  try {
    return action();
  } catch {
    return null; // Storage is blocked, or full.
  }
}

function write(key, text) {
  if (text === null) localStorage.removeItem(key);
  else localStorage.setItem(key, text);
  return true;
}

export const isBlocked = () => attempt(() => localStorage.length) === null;

// What is kept for one page. A change to it is a change to `work`.
export function keptFor(work, page) {
  if (!work.has(page)) work.set(page, new Map());
  return work.get(page);
}

export function storedWork() {
  const work = new Map();
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  for (const key of keys.filter((key) => key.startsWith(BOOK)).sort()) {
    const [, page = "", name] = key.slice(BOOK.length).match(/^([^\n]*)\n(.*)$/s) ?? [];
    if (isPage(page)) keptFor(work, page).set(name, localStorage.getItem(key));
  }
  return work;
}

function byKey(work) {
  const keyed = ([page, kept]) => [...kept].map(([name, text]) => [keyOf(page, name), text]);
  return new Map([...work].flatMap(keyed));
}

// Let a function change the work as it now stands. All of the change is stored, or none of it.
// Returns whether it was.
export function update(change) {
  const work = storedWork();
  const before = byKey(work);
  change(work);
  const after = byKey(work);
  const keys = [...new Set([...after.keys(), ...before.keys()])]; // Removals come last.
  const done = [];
  for (const key of keys.filter((key) => before.get(key) !== after.get(key))) {
    if (!attempt(() => write(key, after.get(key) ?? null))) {
      // Going back step by step needs no more room than there was.
      for (const each of done.reverse()) attempt(() => write(each, before.get(each) ?? null));
      return false;
    }
    done.push(key);
  }
  return true;
}

// This page's work as it was on arrival, and the names of its cells and questions.
export const arrivedWith = keptFor(storedWork(), HERE);
export const names = namer(arrivedWith);

// The place for one of this page's names.
export function slot(name) {
  const key = keyOf(HERE, name);
  const get = () => attempt(() => localStorage.getItem(key));
  let seen = get();
  // Back may bring a page as it was left, though a file has been loaded since.
  addEventListener("pageshow", ({ persisted }) => persisted && get() !== seen && location.reload());

  // Returns whether it worked. What another tab has put here meanwhile is set aside first.
  function set(text) {
    const found = get();
    if (![null, seen, text].includes(found)) {
      const moved = update((work) => {
        const kept = keptFor(work, HERE);
        kept.delete(name);
        setAside(kept, name, found);
      });
      if (!moved) return false;
    }
    if (!attempt(() => write(key, text))) return false;
    seen = text;
    return true;
  }

  return { get, set };
}
