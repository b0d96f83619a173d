// The names under which a page's work is kept. They are stored, so a change here must still read
// what readers have. `kept` is one page's work: a Map from each name to its text.

const QUESTION = /(?:Check|Predict)\n(?:undefined|\d+|\{"value":.+\})(\nsolved with)?\n*$/;
const NUMBER = /^\{"value":([^,]+),"within":[^,]+\}\n*$/;
const ASIDE = /\nset aside \d+$/;

// Names a page's cells and questions, which must be given in order. Each is named by its text, and
// not by its position, so that work stays with it when a chapter gains others.
export function namer(kept) {
  const taken = new Set();
  const unclaimed = () => [...kept.keys()].filter((name) => !taken.has(name));

  function take(text) {
    let name = text;
    while (taken.has(name)) name += "\n"; // The same text again.
    taken.add(name);
    return name;
  }

  // A question's text is its words and its answer. A number's last digits may differ from one
  // edition to the next, so an earlier name stands if its answer is still right.
  function question(words, { kind, answer }) {
    const start = `${words}\n`;
    const stands = (name) =>
      name.startsWith(start) &&
      Math.abs(name.slice(start.length).match(NUMBER)?.[1] - answer.value) <= answer.within;
    const earlier = kind === "number" ? unclaimed().filter(stands).sort()[0] : undefined;
    const text = earlier ?? start + JSON.stringify(answer);
    return { answer: take(text), solvedWith: take(`${text}\nsolved with`) };
  }

  return { cell: take, question, unclaimed };
}

// The name of the cell or question that a name is about.
export const subjectOf = (name) => name.replace(ASIDE, "");
export const isAside = (name) => ASIDE.test(name);

// "edit", "answer", or "solved with" for the edits with which a function was right.
export function kindOf(name) {
  const question = subjectOf(name).match(QUESTION);
  if (!question) return "edit";
  return question[1] ? "solved with" : "answer";
}

const versionsOf = (kept, name) => [...kept.keys()].filter((each) => subjectOf(each) === name);

// Keep a text beside the one that is in use, unless it is kept already.
export function setAside(kept, name, text) {
  if (versionsOf(kept, name).some((each) => kept.get(each) === text)) return;
  let number = 1;
  while (kept.has(`${name}\nset aside ${number}`)) number++;
  kept.set(`${name}\nset aside ${number}`, text);
}

// Put a text in use, and set aside the one that was.
export function putInUse(kept, name, text) {
  const former = kept.get(name);
  for (const each of versionsOf(kept, name)) if (kept.get(each) === text) kept.delete(each);
  kept.set(name, text);
  if (former !== undefined) setAside(kept, name, former);
}
