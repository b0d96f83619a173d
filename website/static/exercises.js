// Connects a page's exercises to its Python and to the browser's storage.

import { attach } from "../../eatheory/book/exercises/static/exercise.js";
import { booksCells, editsDownTo, readersCells, watchEdits } from "./code.js";
import { python } from "./python.js";
import { names, slot } from "./storage.js";
import { make, progressLink } from "./tools.js";

const CHANGED = "You solved this earlier. Check again, to try the code as it now stands.";

// The first "Answer" after a prediction.
function answerTo(form) {
  return [...document.querySelectorAll("details.ea-fold")].find(
    (fold) =>
      fold.firstElementChild.textContent === "Answer" &&
      form.compareDocumentPosition(fold) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
}

export function linkToProgress() {
  const words = [progressLink(), " shows what you have solved, and saves your work to a file."];
  document.querySelector("#exercises > h2")?.after(make("p", { className: "ea-note" }, ...words));
}

// `part` counts the questions of the cell that made them.
export function setUpExercise(form, cell, part) {
  const button = form.querySelector("button");
  const rules = JSON.parse(form.dataset.rules);
  const name = names.question(form.textContent, rules);
  const stored = slot(name.answer);
  const fold = rules.kind === "prediction" ? answerTo(form) : undefined;
  const solvedWith = slot(name.solvedWith); // For a function, the edits that were right.
  let judged = solvedWith.get(); // The edits that its verdict is about.
  let answered = false;
  let running;

  async function check() {
    const edits = editsDownTo(cell);
    running = new AbortController();
    button.textContent = "Stop";
    try {
      const asked = python.call("check", [booksCells(cell), readersCells(cell), part], running);
      follow(python.status());
      const verdict = JSON.parse(await asked);
      if (edits !== editsDownTo(cell)) return { message: "The code has changed. Check again." };
      judged = edits;
      if (verdict.right) solvedWith.set(edits);
      return verdict.error
        ? { ...verdict, message: `${verdict.message}\n${verdict.error}\n` }
        : verdict;
    } catch (error) {
      if (running.signal.aborted) return { message: "Stopped." };
      return { right: false, message: `Python had to be restarted. ${error.message}` };
    } finally {
      running = undefined;
      button.textContent = "Check";
    }
  }
  button.addEventListener("click", (event) => {
    if (!running) return;
    event.preventDefault();
    running.abort();
  });

  const { say, tell } = attach(form, {
    check,
    kept: stored.get(),
    keep(answer) {
      answered = true;
      stored.set(answer);
    },
    reveal() {
      if (!fold) return;
      fold.open = true;
      fold.scrollIntoView({ block: "nearest" });
    },
  });
  const follow = ({ state, text }) =>
    running && say({ message: state === "ready" ? "Checking…" : text });
  python.watch(follow);

  if (rules.kind === "function") {
    watchEdits(() => {
      if (running || judged === editsDownTo(cell)) return;
      judged = null;
      const solved = answered || stored.get();
      if (solved && solvedWith.get() === editsDownTo(cell)) say({ right: true });
      else say({ message: solved ? CHANGED : "" });
    });
  }

  fold?.firstElementChild.addEventListener("click", (event) => {
    if (answered) return tell();
    event.preventDefault();
    say({ message: "Make your prediction first, and the answer will open." });
    form.scrollIntoView({ block: "center" });
    form.querySelector("input").focus({ preventScroll: true });
  });
}
