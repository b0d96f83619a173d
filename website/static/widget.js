// What the page of one widget runs. The widget fills the window, or the frame that holds it.

import { exploreLinked } from "./linking.js";

const SLIDE = { width: 800, height: 420 }; // In a larger window it is enlarged, as a slide is.
const LEAST = { width: 600, height: 340 }; // In a smaller one it is laid out as in the chapter.

const main = document.querySelector("main");

function fill() {
  const roomy = innerWidth >= LEAST.width && innerHeight >= LEAST.height;
  const scale = Math.max(1, Math.min(innerWidth / SLIDE.width, innerHeight / SLIDE.height));
  const size = `width: ${100 / scale}%; height: ${100 / scale}%; transform: scale(${scale})`;
  main.classList.toggle("ea-fill", roomy);
  main.style.cssText = roomy ? size : "";
}
fill();
addEventListener("resize", fill);
exploreLinked(main.firstElementChild, "alone");
