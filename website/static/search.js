// The search box, and the marks on the passage that a result has led to.

import { downloadJson } from "./network.js";
import { EDITION, load, make, SITE } from "./tools.js";
import { mark, words } from "./words.js";

const BATCH = 30; // Results shown at a time.
const dialog = document.getElementById("pst-search-dialog");
const [form, status, list] = dialog.children;
const box = form.q;

let loading;
// Nothing is fetched until the box is first used. After a failure, the next key tries again.
function ready() {
  loading ??= Promise.all([load("finder.js"), downloadJson(`${EDITION}search.json`, "no-cache")])
    .then(([{ finder }, passages]) => finder(passages))
    .catch(() => {
      loading = null;
    });
  return loading;
}

// A passage's text, from a little before its first hit. The build wrote and escaped this HTML.
function excerpt(html, marked) {
  const line = make("span", { innerHTML: html });
  mark(line, marked);
  const hits = [...line.querySelectorAll(":scope > mark")];
  const run = (n) => hits.slice(n, n + marked.length);
  const together = (_, n) =>
    run(n).length === marked.length &&
    run(n).every((hit, place) => !place || hit.previousSibling.textContent.length < 3);
  const first = hits.find(together) ?? hits[0];
  const before = [...line.childNodes].slice(0, first ? [...line.childNodes].indexOf(first) : 0);
  let room = 60;
  for (const part of before.reverse()) {
    if (room < 0) part.remove();
    else if (part.textContent.length > room)
      part.replaceWith(`… ${part.textContent.slice(-room - 1).replace(/^\S*\s*/, "")}`);
    room -= part.textContent.length;
  }
  return line;
}

function entry({ url, chapter, title, name, text = "", solution, marked }) {
  const address = new URL(url, SITE);
  address.searchParams.set("highlight", marked.join(" "));
  // An excerpt would give a solution away.
  const told = solution ? "In the solution." : text;
  const link = make(
    "a",
    { href: address },
    make("b", {}, excerpt(title, [])),
    make("small", { innerHTML: title === chapter ? "" : chapter }),
    excerpt(told, solution || name ? [] : marked),
  );
  return make("li", {}, link);
}

function extend(results) {
  list.append(...results.slice(0, BATCH).map(entry));
  if (results.length <= BATCH) return;
  const more = make("button", { className: "btn" }, "More results");
  list.append(make("li", {}, more));
  more.onclick = (event) => {
    event.stopPropagation(); // The theme would take a key's click for one outside the box.
    const place = list.children.length - 1;
    more.parentElement.remove();
    extend(results.slice(BATCH));
    list.children[place].firstChild.focus();
  };
}

async function show() {
  if (box.value && !list.children.length) status.textContent = "Searching…";
  const find = await ready();
  list.replaceChildren();
  if (!find) {
    status.textContent = "The search could not be loaded. Press Enter to try again.";
    return;
  }
  const { results, near } = find(box.value);
  const count = `${results.length || "No"} result${results.length === 1 ? "" : "s"}`;
  const said =
    near && results.length ? `Nothing has just those words. ${count} came near.` : `${count}.`;
  status.textContent = box.value.trim() && said;
  extend(results);
  list.scrollTop = 0;
}

function highlight() {
  const wanted = words(new URLSearchParams(location.search).get("highlight") ?? "");
  const target = document.getElementById(location.hash.slice(1));
  for (const old of document.querySelectorAll("article .ea-hit"))
    old.replaceWith(...old.childNodes);
  document.querySelector(".ea-found")?.classList.remove("ea-found");
  if (!(wanted.length && target)) return;
  const part = target.matches("section") ? target.querySelector("h1, h2, h3, h4") : target;
  part.classList.add("ea-found");
  part.normalize();
  mark(part, wanted);
}

box.addEventListener("focus", () => {
  box.select();
  ready();
});
box.addEventListener("input", show);
form.querySelector("button").addEventListener("click", () => dialog.close());
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await show();
  list.querySelector("a")?.click();
});
dialog.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [box, ...list.querySelectorAll("a, button")];
  if (step) {
    event.preventDefault();
    stops[stops.indexOf(document.activeElement) + step]?.focus();
  } else if (/^(\S|Backspace)$/.test(event.key) && !event.ctrlKey && event.target !== box) {
    box.focus(); // Typing goes on from a result.
    box.selectionStart = box.value.length;
  }
});
// A result on this page needs no reload, which would stop whatever is running.
list.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link?.pathname !== location.pathname || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  dialog.close();
  history.pushState(null, "", link.search);
  location.replace(link.href);
  highlight();
});

highlight();
if (location.pathname.replace(/\.html$/, "") === `${SITE.pathname}search`) {
  box.value = new URLSearchParams(location.search).get("q")?.slice(0, box.maxLength) ?? "";
  dialog.showModal();
  show();
}
