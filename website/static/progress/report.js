// Shows some work, by chapter. Whatever came from the reader or from a file is only ever text.

import { looseEdit } from "../earlier.js";
import { isAside, kindOf, subjectOf } from "../names.js";
import { listing, make, SITE } from "../tools.js";
import { review } from "./work.js";

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function link({ page }, anchor, ...words) {
  return make("a", { href: `${SITE}${page}.html${anchor && `#${anchor}`}` }, ...words);
}

// A chapter's questions, gathered under their headings.
function exercisesOf({ questions }) {
  const asked = questions.filter(({ kind }) => kind !== "prediction");
  return [...new Set(asked.map(({ anchor }) => anchor))].map((anchor) => {
    const parts = asked.filter((question) => question.anchor === anchor);
    const right = parts.filter(({ solved }) => solved).length;
    const solved = right === parts.length;
    const begun = parts.some(({ given }) => given);
    return { anchor, heading: parts[0].heading, parts: parts.length, right, solved, begun };
  });
}

const score = (exercises) =>
  `${exercises.filter(({ solved }) => solved).length} of ${exercises.length}`;

function badge(chapter, { anchor, heading, parts, right, solved, begun }) {
  let [state, mark] = ["not begun", ""];
  if (solved) [state, mark] = ["solved", " ✓"];
  else if (begun) [state, mark] = [`${right} of ${parts} right`, ` (${right} of ${parts})`];
  const badge = link(chapter, anchor, heading.replace(/^Exercise /, "") + mark);
  badge.ariaLabel = `${heading}: ${state}`;
  badge.classList.toggle("ea-solved", solved);
  badge.classList.toggle("ea-begun", begun && !solved);
  return badge;
}

function answerLine(chapter, { anchor, heading, kind, label, options, given, solved }) {
  const shown = options.find((_, place) => String(place) === given) ?? given;
  const verdict = kind === "prediction" ? "" : ` (${solved ? "right" : "not yet"})`;
  const said = [make("b", {}, shown), kind === "function" ? "" : verdict];
  return make("li", {}, link(chapter, anchor, heading), `. ${label}: `, ...said);
}

// The chapter's answers and edits in full, in a fold.
function details(chapter) {
  const answered = chapter.questions.filter(({ given }) => given);
  const edited = chapter.cells.filter(({ edit }) => edit !== undefined);
  if (answered.length + edited.length === 0) return "";
  const summary = `${counted(answered.length, "answer")} and ${counted(edited.length, "edit")}`;
  return make(
    "details",
    { id: `work-${chapter.page}` },
    make("summary", {}, summary),
    make("ul", {}, ...answered.map((question) => answerLine(chapter, question))),
    ...edited.flatMap(({ anchor, heading, edit }) => [
      make("p", {}, "An edited cell in ", link(chapter, anchor, heading)),
      listing(edit),
    ]),
  );
}

function chapterRow(chapter) {
  const exercises = exercisesOf(chapter);
  const work = details(chapter);
  if (exercises.length === 0 && !work) return "";
  const tally = make("span", {}, exercises.length ? score(exercises) : "");
  return make(
    "div",
    { className: "ea-chapter" },
    make("p", {}, link(chapter, "", chapter.title), tally),
    make("div", { className: "ea-badges" }, ...exercises.map((each) => badge(chapter, each))),
    work,
  );
}

function looseEdits(chapter, buttonsFor) {
  const { page, title, kept, cells } = chapter;
  const entries = chapter.loose
    .filter((name) => kindOf(name) === "edit")
    .map((name) => {
      const cell = cells.find((cell) => cell.name === subjectOf(name));
      const place = cell ? link(chapter, cell.anchor, "Go to its cell") : "";
      return looseEdit(
        name,
        kept.get(name),
        ...buttonsFor(page, name, kept.get(name), cell),
        place,
      );
    });
  if (entries.length === 0) return [];
  const heading = title ? link(chapter, "", title) : `${page}, which this edition does not have`;
  return [make("p", {}, make("b", {}, heading)), ...entries];
}

function looseFold(chapters, buttonsFor) {
  const parts = chapters.flatMap((chapter) => looseEdits(chapter, buttonsFor));
  const count = parts.filter((part) => part.matches(".ea-loose")).length;
  if (count === 0) return "";
  const summary = make("summary", {}, `${counted(count, "edit")} in no cell`);
  return make("details", { className: "ea-fold ea-earlier", open: true }, summary, ...parts);
}

function outdatedAnswers(chapters) {
  const loose = chapters.flatMap(({ loose }) => loose);
  const count = loose.filter((name) => kindOf(name) === "answer" && !isAside(name)).length;
  if (count === 0) return "";
  return ` That leaves out ${counted(count, "answer")} to what this edition has changed or removed.`;
}

// `buttonsFor(page, name, text, cell)` gives the buttons under an edit that is in no cell.
export function report(book, work, buttonsFor) {
  const pages = new Set([...book.map(({ page }) => page), ...work.keys()]);
  const chapters = [...pages].map((page) => review(book, page, work.get(page) ?? new Map()));
  const total = make("b", {}, `${score(chapters.flatMap(exercisesOf))} exercises solved.`);
  return [
    make("p", { className: "ea-total" }, total, outdatedAnswers(chapters)),
    looseFold(chapters, buttonsFor),
    ...chapters.map(chapterRow),
  ];
}
