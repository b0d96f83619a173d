// What a deck of slides runs. reveal.js turns the slides, and the widgets are the chapter's own.

import Reveal from "reveal.js";
import Notes from "reveal.js/plugin/notes";
import { view } from "../../eatheory/book/static/view.js";
import { guardFigure } from "./figures.js";
import { exploreLinked } from "./linking.js";

const LECTURE = 50 * 60; // Seconds. The speaker's window keeps pace by it.
const SMALLEST = 40; // Per cent of the usual size of text.
const F5 = 116; // A clicker's Start button sends it, and a reload would need the network.

// A slide that holds too much gets smaller text, and loses none of it.
function fit(body) {
  const over = () => body.scrollHeight > body.clientHeight || body.scrollWidth > body.clientWidth;
  for (let size = 95; over() && size >= SMALLEST; size -= 5) body.style.fontSize = `${size}%`;
}

// While a control has the focus it takes the keys, so it keeps that only if reached by Tab.
function keepKeysForTurning() {
  const letGo = () => document.activeElement.blur();
  const typing = () => document.activeElement.matches("[type=text], [type=url]");
  for (const kind of ["pointerup", "click"])
    addEventListener(kind, ({ detail, type }) => {
      const byKey = type === "click" && !detail;
      if (!byKey) setTimeout(() => typing() || letGo());
    });
  const turning = ({ key }) => key.startsWith("Page") || (key === "Enter" && typing());
  addEventListener("keydown", (event) => turning(event) && letGo(), { capture: true });
}

// Fetch now all that any slide may need, and say on the first when that is done.
async function fetchAll(widgets) {
  const status = document.querySelector(".ea-cover [role=status]");
  status.textContent = "Fetching the pictures…";
  await Promise.all(widgets.map((widget) => widget.load()));
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  status.textContent = "Ready. These slides no longer need the network.";
  status.className = "ea-ready";
}

const widgets = [...document.querySelectorAll(".ea-explorer")].map((box) => exploreLinked(box));
for (const data of document.querySelectorAll("template[data-picture]")) {
  const still = data.parentElement;
  view(still)(data.content.textContent);
  still.firstChild.inert = true;
}
for (const image of document.querySelectorAll("img.ea-figure")) guardFigure(image);

await window.MathJax.startup.promise;
await window.MathJax.typesetPromise(["h2, .ea-body"]);
for (const body of document.querySelectorAll(".ea-body")) fit(body);

keepKeysForTurning();
const slide = document.querySelector("section");
await Reveal.initialize({
  width: slide.offsetWidth,
  height: slide.offsetHeight,
  margin: 0,
  maxScale: 10,
  center: false,
  controls: false,
  display: "flex",
  hash: true,
  slideNumber: "c/t",
  scrollActivationWidth: null,
  transition: "none",
  totalTime: LECTURE,
  keyboard: { [F5]: () => document.documentElement.requestFullscreen() },
  plugins: [Notes],
});
if (!Reveal.isSpeakerNotes()) fetchAll(widgets);

await window.MathJax.typesetPromise([".notes"]);
// The speaker's window lacks the style that hides these.
for (const copy of document.querySelectorAll(".notes mjx-assistive-mml")) copy.remove();
