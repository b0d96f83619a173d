// Draws a picture from its `to_json()`, with a read-out of the values under a cursor.
// Labels arrive as HTML that Python has already escaped.

import { clamp, format } from "./axes.js";
import { paintChart } from "./chart.js";
import { paintHeatmap } from "./heatmap.js";
import { paintScene } from "./scene.js";

// A new kind of picture needs a painter here. Given (svg, picture, size, cursor), it fills the
// svg, to the size's width, and to its height if it has one. It returns what the read-out needs:
//   at, last   the number of the point under the cursor, and of the last point
//   below      how far the numbers advance from one row to the next, if there are rows
//   nearest    from a pointer's (x, y) to the number of a point
//   place      [label, value] for each coordinate of the cursor
//   values     {label, value, swatch} for each thing that can be read there
const PAINTERS = { chart: paintChart, heatmap: paintHeatmap };

const FRAME = `
  <div class="ea-heading"><span class="ea-ylabel"></span><span class="ea-title"></span></div>
  <svg class="ea-chart" role="slider" tabindex="0" aria-valuemin="0"
       aria-label="Chart. Arrow keys choose the point whose values are listed below"></svg>
  <div class="ea-xlabel"></div>
  <div class="ea-readout"><span class="ea-at"></span><ul class="ea-legend"></ul></div>`;

const frames = new WeakMap();

// Fill the element with a Chart, a Heatmap, a Scene or Panels. It follows the element's width.
// Drawing into the same element again keeps the cursor, and the keyboard's focus.
export function draw(element, picture) {
  const panels = picture.kind === "panels" ? picture.panels : [picture];
  if (!element.classList.contains("ea-panels")) element.replaceChildren();
  element.classList.add("ea-panels");
  while (element.children.length > panels.length) element.lastChild.remove();
  while (element.children.length < panels.length) element.append(newFrame());
  for (const [i, panel] of panels.entries()) {
    const frame = element.children[i];
    const scene = panel.kind === "scene";
    if (frame.matches(".ea-scene") !== scene) frame.replaceWith(scene ? sceneFrame() : newFrame());
    frames.get(element.children[i])(panel);
  }
}

// A scene has no cursor and no read-out.
function sceneFrame() {
  const frame = document.createElement("div");
  frame.className = "ea-plot ea-scene";
  frames.set(frame, (scene) => paintScene(frame, scene));
  return frame;
}

function newFrame() {
  const frame = document.createElement("div");
  frame.className = "ea-plot";
  frame.innerHTML = FRAME;
  const svg = frame.querySelector("svg");
  let picture, cursor, reading, size;

  // In a page the width settles the height. On a slide, the room that is left does.
  const room = () => ({
    width: frame.clientWidth,
    height:
      frame.closest(".ea-fill") && Math.round(Number.parseFloat(getComputedStyle(svg).height)),
  });

  function paint() {
    size = room();
    if (!size.width) return; // It is hidden.
    svg.replaceChildren();
    reading = PAINTERS[picture.kind](svg, picture, size, cursor);
    label(frame, picture, reading);
  }

  function point(event) {
    const { left, top, width } = svg.getBoundingClientRect();
    const scale = width / size.width;
    cursor = reading.nearest((event.clientX - left) / scale, (event.clientY - top) / scale);
    paint();
  }
  svg.addEventListener("pointermove", point);
  svg.addEventListener("pointerdown", point);
  svg.addEventListener("keydown", (event) => {
    const { at, last, below } = reading;
    const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -below, ArrowDown: below };
    const move = { ...moves, Home: -Infinity, End: Infinity }[event.key];
    if (!move) return;
    event.preventDefault();
    cursor = clamp(at + move, 0, last);
    paint();
  });
  const refit = () => JSON.stringify(room()) !== JSON.stringify(size) && paint();
  new ResizeObserver(() => requestAnimationFrame(refit)).observe(svg);

  frames.set(frame, (next) => {
    picture = next;
    paint();
  });
  return frame;
}

function label(frame, picture, { at, last, place, values }) {
  const part = (name) => frame.querySelector(`.ea-${name}`);
  for (const name of ["xlabel", "ylabel", "title"]) part(name).innerHTML = picture[name];
  part("at").textContent = "At";
  for (const [i, [name, value]] of place.entries()) {
    part("at").insertAdjacentHTML("beforeend", ` ${name} = `);
    part("at").append(value, i === place.length - 1 ? ":" : ",");
  }
  const entries = values.map(({ label, value, swatch }) => {
    const entry = document.createElement("li");
    // The colon keeps a label that ends in a number apart from its value.
    entry.innerHTML = `<span>${label}<span class="ea-colon">:</span></span> <b>${format(value)}</b>`;
    entry.prepend(swatch ?? "");
    return entry;
  });
  part("legend").replaceChildren(...entries);
  const spoken = entries.map((entry) => entry.textContent).join("; ");
  part("chart").setAttribute("aria-valuemax", last);
  part("chart").setAttribute("aria-valuenow", at);
  part("chart").setAttribute("aria-valuetext", `${part("at").textContent} ${spoken}`);
}
