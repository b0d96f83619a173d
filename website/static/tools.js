// What the scripts share: addresses, elements and late imports.

import { download } from "./network.js";

export const EDITION = new URL(".", import.meta.url);
export const SITE = new URL("../..", EDITION);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (words, onclick) => make("button", { type: "button", onclick }, words);

// Code, as text. The keyboard can reach it, to scroll.
export const listing = (code) => make("pre", { className: "ea-listing", tabIndex: 0 }, code);

export const progressLink = () =>
  make("a", { href: `${SITE}chapters/progress.html` }, "Your progress");

export function saveAs(name, file) {
  make("a", { href: URL.createObjectURL(file), download: name }).click();
}

const scripts = {};

// Import a script of bundled/. It is downloaded first, since a browser neither gives up on an
// import that has stalled, nor repeats one that has failed.
export function load(name) {
  scripts[name] ??= download(new URL(name, EDITION))
    .then((script) => import(URL.createObjectURL(script)))
    .catch((error) => {
      delete scripts[name];
      throw error;
    });
  return scripts[name];
}
