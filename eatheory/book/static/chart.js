// Paints a Chart from charts.py.

import { add, clamp, format, logTicks, MARGIN, ticks } from "./axes.js";

const MARKERS = {
  o: "m-3,0a3,3 0 1,0 6,0a3,3 0 1,0 -6,0",
  s: "m-3,-3h6v6h-6z",
  "^": "m0,-4l4,7h-8z",
  D: "m0,-4l4,4l-4,4l-4,-4z",
};

// Points are [x, y] in pixels, or null for a gap.
function trace(parent, { colour, dashes, marker }, points, marked) {
  if (dashes) {
    const d = points.map((p, i) => (p ? `${points[i - 1] ? "L" : "M"}${p}` : "")).join("");
    const dash = dashes.map((length) => 2 * length).join(" ");
    const look = { fill: "none", stroke: colour, "stroke-width": 2, "stroke-dasharray": dash };
    add(parent, "path", { class: "ea-line", d, ...look });
  }
  if (marker) {
    const d = marked.map((p) => (p ? `M${p}${MARKERS[marker]}` : "")).join("");
    add(parent, "path", { class: "ea-marks", d, stroke: colour, fill: dashes ? colour : "white" });
  }
}

// Every other series of bars is pale, so that neighbours differ in more than hue.
const barLook = ({ colour }, place) => ({
  fill: colour,
  stroke: colour,
  "fill-opacity": place % 2 ? 0.3 : 1,
});

// `place` is the curve's among the series of bars, or -1.
function swatch(curve, place) {
  const svg = add(new DocumentFragment(), "svg", { viewBox: "0 0 36 12", "aria-hidden": true });
  const ends = [0, 36].map((x) => [x, 6]);
  if (place >= 0) add(svg, "rect", { x: 10, width: 16, height: 12, ...barLook(curve, place) });
  else trace(svg, curve, ends, [[18, 6]]);
  return svg;
}

// Every bar keeps its name. If the names would touch or stick out, they all stand on end.
// Returns how far down they then reach.
function fitNames(names, pitch, axis, width) {
  const boxes = names.map((name) => name.getBBox());
  const ends = [-4, ...boxes.map((box) => box.x + box.width)];
  if (boxes.every((box, i) => box.x >= ends[i] + 4) && ends.at(-1) <= width) return 0;
  for (const [i, name] of names.entries()) {
    const [x, y] = [boxes[i].x + boxes[i].width / 2, axis + 8];
    name.setAttribute("y", y);
    name.setAttribute("transform", `rotate(-90 ${x} ${y})`);
    name.setAttribute("text-anchor", "end");
    name.setAttribute("dominant-baseline", "central");
    if (pitch < boxes[i].height) name.style.fontSize = `${pitch / boxes[i].height}em`;
  }
  return axis + 12 + Math.max(...names.map((name) => name.getBBox().width));
}

export function paintChart(svg, chart, { width, height }, cursor) {
  const last = chart.x.length - 1;
  // Until the reader points, values are read where the shade ends, or else in the middle.
  const start = chart.shade === null ? last >> 1 : chart.x.findLastIndex((x) => x <= chart.shade);
  const at = clamp(cursor ?? start, 0, last);
  const onSlide = Boolean(height);
  height ??= Math.min(300, Math.max(220, 0.5 * width));
  const [left, right] = [MARGIN.left, width - MARGIN.right];
  const [top, bottom] = [MARGIN.top, height - MARGIN.bottom];
  const bars = chart.names.length > 0;
  const spread = chart.logx ? Math.log10 : (x) => x;
  const scale = chart.log ? Math.log10 : (y) => y;
  const [x0, x1] = [Math.min(...chart.x) - bars / 2, Math.max(...chart.x) + bars / 2].map(spread);
  const [y0, y1] = chart.ylim.map(scale);
  const across = (x) => left + ((spread(x) - x0) / (x1 - x0 || 1)) * (right - left);
  const up = (y) => bottom - ((scale(y) - y0) / (y1 - y0)) * (bottom - top);
  const rule = (name, d) => add(svg, "path", { class: name, d });

  if (chart.shade !== null)
    rule("ea-shade", `M${left},${top}H${across(chart.shade)}V${bottom}H${left}`);
  for (const y of (chart.log ? logTicks : ticks)(...chart.ylim, 6)) {
    rule("ea-grid", `M${left},${up(y)}H${right}`);
    add(svg, "text", { x: left - 6, y: up(y) + 4, "text-anchor": "end" }, format(y));
  }
  const whole = Number(chart.x.every(Number.isInteger));
  const most = (right - left) / 60;
  const round = chart.logx ? logTicks(10 ** x0, 10 ** x1, most) : ticks(x0, x1, most, whole);
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`); // Text is measured at this scale.
  const under = (bars ? chart.x : round).map((x) => {
    rule("ea-axis", `M${across(x)},${bottom}v4`);
    const label = bars ? chart.names[x] : format(x);
    return add(svg, "text", { x: across(x), y: bottom + 17, "text-anchor": "middle" }, label);
  });
  const reach = bars ? fitNames(under, across(1) - across(0), bottom, width) : 0;
  svg.setAttribute("viewBox", `0 0 ${width} ${Math.max(height, reach)}`);
  rule("ea-axis", `M${left},${top}V${bottom}H${right}`);
  rule("ea-cursor", `M${across(chart.x[at])},${top}V${bottom}`);

  const area = add(svg, "g", {}); // charts.py has made the range hold every value.
  for (const { colour, edges } of chart.bands) {
    const [low, high] = edges.map((edge) => edge.map((y, i) => [across(chart.x[i]), up(y)]));
    const points = [...low, ...high.reverse()].join(" ");
    add(area, "polygon", { points, fill: colour, opacity: 0.18 });
  }
  const barred = chart.curves.filter((curve) => bars && curve.dashes); // Points stay points.
  const thick = (0.8 * (across(1) - across(0))) / barred.length;
  chart.curves.forEach((curve, place) => {
    const points = curve.y.map((y, i) => (y === null ? null : [across(chart.x[i]), up(y)]));
    if (barred.includes(curve)) {
      const shift = (barred.indexOf(curve) - barred.length / 2) * thick;
      const base = chart.log ? bottom : up(0);
      const bar = (p) => (p ? `M${p[0] + shift},${base}V${p[1]}h${thick}V${base}z` : "");
      const look = barLook(curve, barred.indexOf(curve));
      add(area, "path", { class: "ea-bars", d: points.map(bar).join(""), ...look });
    } else {
      const every = curve.dashes && points.length > 12 ? Math.floor(points.length / 5) : 1;
      const marked = points.filter((_, i) => i % every === place % every);
      trace(area, curve, points, marked);
    }
  });

  // labels.py has placed the names, for a narrow chart and for a wide one. On a slide, names that
  // are a little crowded read better than names that are far from their curves.
  const room = (right - left) * (onSlide ? 1.1 : 1);
  const layout = chart.layouts?.findLast((each, i) => i === 0 || each.width <= room);
  for (const { text, colour, x, y, pointer } of layout?.labels ?? []) {
    const box = { x: across(x) - width / 2, y: up(y) - 10, width, height: 20, color: colour };
    add(svg, "foreignObject", box).innerHTML = `<div class="ea-name"><span>${text}</span></div>`;
    const points = pointer.map(([x, y]) => [across(x), up(y)]).join(" ");
    if (points) add(svg, "polyline", { points, stroke: colour, "stroke-width": 0.8 });
  }

  return {
    at,
    last,
    nearest(pixel) {
      const distances = chart.x.map((x) => Math.abs(across(x) - pixel));
      return distances.indexOf(Math.min(...distances));
    },
    place: [[chart.xlabel, chart.names[at] ?? format(chart.x[at])]],
    values: chart.curves.map((curve) => ({
      label: curve.label,
      value: curve.y[at],
      swatch: layout ? null : swatch(curve, barred.indexOf(curve)),
    })),
  };
}
