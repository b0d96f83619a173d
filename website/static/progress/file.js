// The file in which a reader's work travels. docs/architecture.md describes it.

import { isPage } from "../storage.js";

const FORMAT = "eatheory progress";
const VERSION = 1;
const MOST_MEGABYTES = 20; // A browser stores about 5.
const MOST_ENTRIES = 5000; // The whole book has about 800 cells and questions.

export function written(work) {
  const pages = Object.fromEntries(
    [...work].map(([page, kept]) => [page, Object.fromEntries(kept)]),
  );
  const saved = new Date().toISOString();
  return `${JSON.stringify({ format: FORMAT, version: VERSION, saved, pages }, null, 2)}\n`;
}

const isTable = (value) => value?.constructor === Object;

// Resolves to {work, saved}, or fails with a message for the reader.
export async function read(file) {
  const refusal = (why) => new Error(`“${file.name}” ${why}`);
  const damaged = (how) => refusal(`is damaged: ${how}. Save it again where the work was done.`);
  const foreign = refusal("is not a progress file. Choose one that “Save to a file” made.");

  if (file.size === 0) throw refusal("is empty.");
  if (file.size > MOST_MEGABYTES * 1e6) {
    throw refusal(`is over ${MOST_MEGABYTES} MB, which is too large for a progress file.`);
  }
  const bytes = await file.arrayBuffer().catch(() => {
    throw refusal("could not be read. It may have been moved.");
  });
  let text, data;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw refusal("is not a progress file, or has been changed: it is not text in UTF-8.");
  }
  try {
    data = JSON.parse(text);
  } catch {
    throw text.includes(`"${FORMAT}"`) ? damaged("it was cut short or changed") : foreign;
  }

  if (data?.format !== FORMAT) throw foreign;
  if (Number.isInteger(data.version) && data.version > VERSION) {
    throw refusal(
      `is of version ${data.version}, and this edition of the book reads version ${VERSION}. ` +
        "Open it in a later edition.",
    );
  }
  if (data.version !== VERSION) throw damaged("its version is missing or changed");
  if (!isTable(data.pages)) throw damaged("it has no pages");

  const work = new Map();
  let count = 0;
  for (const [page, kept] of Object.entries(data.pages)) {
    const texts = isTable(kept) && Object.values(kept).every((each) => typeof each === "string");
    if (!(texts && isPage(page))) throw damaged(`“${page.slice(0, 60)}” is not a page's work`);
    work.set(page, new Map(Object.entries(kept)));
    count += work.get(page).size;
  }
  if (count > MOST_ENTRIES) {
    throw refusal(`has over ${MOST_ENTRIES} entries, which is too many for a progress file.`);
  }
  return { work, saved: new Date(String(data.saved)) };
}
