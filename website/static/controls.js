// A widget's controls on the site. eatheory/book/controls.py describes them.

import { stepping } from "../../eatheory/book/static/stepping.js";
import { make } from "./tools.js";

// Each kind makes its row from the control's description, and calls `choose` with a new value.
// It returns the row, and a function that puts a value in it. One that plays also has `pause`.
export const ROWS = { slider, stepper, switch: toggle, options };

// A number as people type it: 0.25, 0,25 or 1/4.
function read(text) {
  const parts = text.replaceAll(",", ".").split("/");
  const [above, below = 1] = parts.map((part) => (part.trim() ? Number(part) : Number.NaN));
  return parts.length > 2 ? Number.NaN : above / below;
}

// `between` says whether a value between two stops can be answered.
function slider({ label, stops, whole }, choose, between) {
  const row = make("div", { className: "ea-slider" });
  row.innerHTML = `<span>${label}</span>
    <input type="range" min="0" max="${stops.length - 1}">
    <input type="text" autocomplete="off" spellcheck="false" enterkeyhint="done">
    <small role="alert"></small>`;
  const [name, track, box, note] = row.children;
  track.ariaLabel = name.textContent;
  box.ariaLabel = `${name.textContent}, typed`;
  const low = stops[0];
  const high = stops.at(-1);
  const stopAt = (value) => Math.round(((value - low) / (high - low)) * (stops.length - 1));
  let held, beforeTouch, typing;

  function put(value) {
    if (typing && value === held) return; // A stepper may be playing meanwhile.
    held = value;
    track.value = stopAt(value);
    box.value = track.ariaValueText = Number(value.toPrecision(6));
    note.textContent = "";
  }

  track.addEventListener("input", () => choose(stops[track.value]));
  // A finger that lands on the track may move it, before the browser sees that it is scrolling.
  track.addEventListener("pointerdown", () => {
    beforeTouch = held;
  });
  track.addEventListener("pointercancel", () => choose(beforeTouch));

  box.addEventListener("focus", () => box.select());
  for (const kind of ["input", "blur"])
    box.addEventListener(kind, () => {
      typing = kind === "input";
    });
  box.addEventListener("change", () => {
    typing = false;
    const value = read(box.value);
    if (!(low <= value && value <= high)) {
      put(held);
      note.textContent = `Type a number from ${low} to ${high}.`;
      return;
    }
    const allowed = between && !whole ? value : stops[stopAt(value)];
    choose(allowed);
    if (held !== value) note.textContent = `The nearest that it can be is ${box.value}.`;
  });
  return { row, put };
}

function stepper(control, choose) {
  const { row, put } = slider(control, choose, false);
  const waiting = () => row.closest(".ea-explorer").querySelector(".ea-view").ariaBusy === "true";
  const steps = stepping(control, choose, waiting);
  row.append(steps.buttons);
  row.querySelector("[type=text]").addEventListener("focus", steps.pause); // Or it would overtype.
  return {
    row,
    pause: steps.pause,
    put(value) {
      put(value);
      steps.put(value);
    },
  };
}

function toggle({ label }, choose) {
  const row = make("label", { className: "ea-switch" });
  row.innerHTML = `<input type="checkbox" role="switch"><span>${label}</span>`;
  const box = row.firstChild;
  box.addEventListener("change", () => choose(box.checked));
  return { row, put: (checked) => Object.assign(box, { checked }) };
}

let groups = 0;

function options({ label, stops, names }, choose) {
  const row = make("div", { className: "ea-options", role: "radiogroup" });
  const group = `ea-options-${groups++}`;
  const option = (name) =>
    `<label><input type="radio" name="${group}"><span>${name}</span></label>`;
  row.innerHTML = `<span>${label}</span><div>${names.map(option).join("")}</div>`;
  row.ariaLabel = row.firstChild.textContent;
  const radios = [...row.querySelectorAll("input")];
  row.addEventListener("change", ({ target }) => choose(stops[radios.indexOf(target)]));
  return { row, put: (value) => Object.assign(radios[stops.indexOf(value)], { checked: true }) };
}
