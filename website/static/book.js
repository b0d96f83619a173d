// What every page runs. The build joins it with all that it imports.

import "./alone.js";
import "./cells.js";
import "./ledger.js";
import "./printing.js";
import "./progress/page.js";
import "./search.js";
import { guardFigure } from "./figures.js";
import { followLinks } from "./landing.js";
import { exploreLinked } from "./linking.js";
import { markOverflow } from "./overflow.js";

for (const box of document.querySelectorAll(".ea-explorer")) {
  box.closest(".cell_output").classList.add("ea-live");
  exploreLinked(box);
}
for (const image of document.querySelectorAll("img.ea-figure")) guardFigure(image);
markOverflow(document.querySelector("article"));
followLinks();

// On a phone, the theme leaves its drawer open over the section that a link has led to.
addEventListener("click", ({ target }) =>
  target.closest("dialog a[href]")?.closest("dialog").close(),
);

// A folded cell's own words name it better than this label does.
for (const fold of document.querySelectorAll("summary[aria-label]")) fold.ariaLabel = null;
