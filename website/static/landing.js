// A link ends with what it names on the screen: out of its folds, and a caption under its figure.

import { make } from "./tools.js";

const article = document.querySelector("article");
const ROOM = 0.85; // The share of the screen's height that is clear of the site's header.
const GONE = make("p", { role: "alert" }, make("b", {}, "This page has no widget of that name."));

let held; // Where a link has led, until the reader takes over.

// The figure or table above a caption. If a widget is too tall, its picture without its controls.
function subject(caption) {
  const outputs = caption.previousElementSibling.querySelectorAll(".cell_output, .ea-result");
  const output = [...outputs].find((part) => part.offsetHeight) ?? caption;
  const tall = output.offsetHeight > ROOM * innerHeight;
  return (tall && output.querySelector(".ea-view")) || output;
}

function scroll() {
  if (!held) return;
  let block = held.matches(".ea-found") ? "center" : "start";
  if (held.matches(".ea-caption")) {
    // With a margin, the browser's own scrolling agrees with this.
    const above = held.getBoundingClientRect().top - subject(held).getBoundingClientRect().top;
    held.style.scrollMarginTop = `${above}px`;
    block = "start";
  }
  held.scrollIntoView({ block, behavior: "instant" });
}

// After Back or a reload, the browser puts the reader where they were, and that stands.
function land(returning) {
  held = undefined;
  const [name] = location.hash.slice(1).split("?"); // A widget's settings may follow.
  GONE.remove();
  const target = document.getElementById(name) ?? (name.startsWith("widget-") ? GONE : null);
  if (target === GONE) article.prepend(GONE);
  if (!article.contains(target)) return;
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details"))
    fold.open = true;
  if (returning) return;
  target.dispatchEvent(new Event("ea-landing", { bubbles: true }));
  history.replaceState("landed", "");
  held = target;
  scroll();
}

export function followLinks() {
  const arrive = () => land(history.state === "landed");
  arrive();
  addEventListener("hashchange", arrive);
  // A link to where the page already is changes no hash.
  addEventListener("click", ({ target }) => {
    if (target.closest("a")?.href === location.href) land(false);
  });
  // The page moves as its formulas are set, and as its figures arrive.
  new ResizeObserver(scroll).observe(article);
  for (const kind of ["wheel", "pointerdown", "keydown", "input"])
    addEventListener(kind, letGo, { capture: true, passive: true });
}

function letGo() {
  held = undefined;
}
