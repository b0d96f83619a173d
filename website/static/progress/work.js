// Sets a reader's work against this edition. `book` is the list that website/progress.py writes.

import { judgeNumber } from "../../../eatheory/book/exercises/static/exercise.js";
import { isAside, kindOf, namer, putInUse, setAside, subjectOf } from "../names.js";
import { keptFor } from "../storage.js";

// A prediction is never solved: its verdict waits in its chapter.
function isSolved({ kind, answer }, given) {
  if (!given || kind === "prediction") return false;
  if (kind === "number") return judgeNumber({ answer, slips: [] }, given).right === true;
  return kind === "function" || given === String(answer);
}

// A page's cells with their edits, its questions with their answers, and the names left over.
export function review(book, page, kept) {
  const chapter = book.find((each) => each.page === page) ?? { page, cells: [], questions: [] };
  const names = namer(kept);
  const cells = chapter.cells.map((cell) => {
    const name = names.cell(cell.code);
    return { ...cell, name, edit: kept.get(name) };
  });
  const questions = chapter.questions.map((question) => {
    const name = names.question(question.words, question).answer;
    return { ...question, name, given: kept.get(name), solved: isSolved(question, kept.get(name)) };
  });
  return { ...chapter, cells, questions, kept, loose: names.unclaimed() };
}

function mergePage(book, page, kept, offered) {
  const mine = review(book, page, kept).questions;
  const theirs = review(book, page, offered).questions;
  for (const [name, text] of offered) {
    // Two editions may have two names for one question.
    const place = theirs.findIndex((question) => question.name === name);
    const target = mine[place]?.name ?? subjectOf(name);
    const better = theirs[place]?.solved && !mine[place].solved;
    if (better || !(kept.has(target) || isAside(name))) putInUse(kept, target, text);
    else setAside(kept, target, text);
  }
}

// Add some other work. What is in use stays so, unless it is a wrong answer and the other is right.
// Whichever is not in use is set aside. Returns the counts of what was added.
export function merge(book, work, other) {
  const added = { answers: 0, edits: 0, asides: 0 };
  for (const [page, offered] of other) {
    const kept = keptFor(work, page);
    const before = new Map(kept);
    mergePage(book, page, kept, offered);
    for (const [name, text] of kept) {
      if (before.get(name) === text) continue;
      if (kindOf(name) === "edit") added[isAside(name) ? "asides" : "edits"]++;
      if (kindOf(name) === "answer" && !isAside(name)) added.answers++;
    }
  }
  return added;
}
