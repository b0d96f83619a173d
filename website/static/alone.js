// The build was given no address for the site. The page knows it, and puts it in a download.

import { make } from "./tools.js";

const root = new URL("..", import.meta.url);
// It goes into Markdown and into a command, so it keeps no password and no sign that acts there.
const escaped = (sign) => `%${sign.charCodeAt(0).toString(16)}`;
const site = root.origin + root.pathname.replace(/[^\w.~%+/-]/g, escaped);

document.querySelector("a.btn-download-source-button")?.addEventListener("click", async (event) => {
  event.preventDefault();
  const plain = event.currentTarget.href;
  const name = plain.split("/_sources/").at(-1);
  const reply = await fetch(`${site}_static/unplaced/${name}`).catch(() => null);
  const text = reply?.ok && (await reply.text()).replaceAll("https://site.invalid/", site);
  const href = text ? URL.createObjectURL(new Blob([text])) : plain;
  make("a", { href, download: name.split("/").at(-1) }).click();
});
