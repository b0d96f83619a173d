// A widget's address. It is that of its page, then #widget-NAME?control=value&control=value.

import { explore } from "./explorer.js";
import { button, make, SITE } from "./tools.js";

const NUMBER = /^-?\d+(\.\d+)?(e[-+]?\d+)?$/;
const OTHER = {
  chapter: { page: "alone", words: "Show alone" },
  alone: { page: "chapter", words: "In the book" },
};

// A control's value, from its text in an address. An error says what is allowed, and never repeats
// the text, which may be a stranger's. `between` is as in controls.js.
function read({ kind, label, stops, whole }, text, between) {
  const refuse = (allowed) => {
    const name = make("span", { innerHTML: label }).textContent;
    throw new RangeError(`“${name}” must be ${allowed}.`);
  };
  if (kind === "switch" || kind === "options") {
    const stop = stops.find((each) => String(each) === text);
    return stop ?? refuse(kind === "switch" ? "true or false" : "one of its options");
  }
  const [low, high] = [stops[0], stops.at(-1)];
  const value = NUMBER.test(text) ? Number(text) : Number.NaN;
  if (!(low <= value && value <= high)) refuse(`a number from ${low} to ${high}`);
  if (stops.includes(value) || (between && !whole)) return value;
  return refuse(`one of ${stops.slice(0, 3).join(", ")}${stops.length > 3 ? " and so on" : ""}`);
}

// The whole setting that an address asks for. A control that it leaves out is at its start.
function asked(query, { controls, program }) {
  const given = new URLSearchParams(query);
  const names = [...given.keys()];
  const known = controls.filter(({ name }) => given.has(name));
  if (known.length < names.length)
    throw new RangeError("It names a control twice, or one that this widget does not have.");
  const setting = Object.fromEntries(controls.map(({ name, start }) => [name, start]));
  for (const control of known)
    setting[control.name] = read(control, given.get(control.name), Boolean(program));
  for (const { name, atMost } of known)
    if (setting[name] > setting[atMost]) throw new RangeError(`${name} cannot pass ${atMost}.`);
  return setting;
}

// Start one of the book's widgets, with its links. `home` says which of its two pages Copy link
// gives: "chapter" or "alone". A plain link leads to the other.
export function exploreLinked(element, home = "chapter") {
  const description = JSON.parse(element.querySelector("script").textContent);
  const other = OTHER[home];
  const widget = explore(element, description);
  const query = () => new URLSearchParams(JSON.parse(element.dataset.setting));
  const addressIn = (page) => `${SITE}${description.pages[page]}#${element.id}?${query()}`;

  const copy = button("Copy link", copyLink);
  const address = make("input", { type: "url", readOnly: true, ariaLabel: "The link" });
  const note = make("p", { className: "ea-linked", ariaLive: "polite" });
  const refusal = make("p", { className: "ea-unlinked", role: "alert" });
  const link = make("a", { textContent: other.words, target: "_blank" });
  element.querySelector(".ea-footer button").after(copy, link);
  element.querySelector(".ea-footer").append(note);

  async function copyLink() {
    address.value = addressIn(home);
    try {
      await navigator.clipboard.writeText(address.value);
      note.textContent = "Copied.";
    } catch {
      // A page that came by plain http, or that is in a frame, may not use the clipboard.
      note.replaceChildren("Copy this: ", address);
      address.select();
    }
  }

  function moved() {
    link.href = addressIn(other.page);
    note.textContent = "";
    refusal.remove();
  }
  moved();
  element.addEventListener("ea-moved", moved);

  function follow() {
    const opening = `#${element.id}?`;
    if (!location.hash.startsWith(opening)) return;
    try {
      widget.set(asked(location.hash.slice(opening.length), description));
    } catch ({ message }) {
      refusal.textContent = `This link's settings were not used. ${message}`;
      element.querySelector(".ea-controls").prepend(refusal); // The foot may be out of sight.
    }
  }
  follow();
  addEventListener("hashchange", follow);
  return widget;
}
