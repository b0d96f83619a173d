// Paints a Heatmap from charts.py.

import { add, clamp, format, MARGIN, ticks } from "./axes.js";

const KEY = { gap: 8, width: 10, labels: 50 };
const images = new WeakMap(); // The cursor moves far more often than the matrix changes.

// An image with a pixel for each share, from 0 to 1, of the way along the colours.
function shaded(shares, colours) {
  const stops = colours.map((hex) => hex.match(/\w\w/g).map((pair) => Number.parseInt(pair, 16)));
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: shares[0].length, height: shares.length });
  const image = new ImageData(canvas.width, canvas.height);
  shares.flat().forEach((share, pixel) => {
    const along = share * (stops.length - 1);
    const i = Math.min(Math.floor(along), stops.length - 2);
    const mixed = stops[i].map((from, c) => from + (along - i) * (stops[i + 1][c] - from));
    image.data.set([...mixed, 255], 4 * pixel);
  });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas.toDataURL();
}

export function paintHeatmap(svg, heatmap, { width, height }, cursor) {
  const { matrix, low, high, gamma, colours } = heatmap;
  const [rows, columns] = [matrix.length, matrix[0].length];
  const at = clamp(cursor ?? 0, 0, rows * columns - 1);
  const [row, column] = [Math.floor(at / columns), at % columns];
  const keyRoom = KEY.gap + KEY.width + KEY.labels;
  const tallest = height ? height - MARGIN.top - MARGIN.bottom : 300;
  const side = Math.min(tallest, width - MARGIN.left - keyRoom);
  const left = MARGIN.left + (width - MARGIN.left - keyRoom - side) / 2;
  const top = MARGIN.top;
  const bottom = top + side;
  const [wide, tall] = [side / columns, side / rows];
  const share = (value) => clamp((value - low) / (high - low || 1), 0, 1) ** gamma;

  if (!images.has(heatmap)) {
    const shares = matrix.map((values) => values.map(share));
    const ramp = Array.from({ length: 101 }, (_, i) => [1 - i / 100]);
    images.set(heatmap, [shaded(shares, colours), shaded(ramp, colours)]);
  }
  svg.setAttribute("viewBox", `0 0 ${width} ${bottom + MARGIN.bottom}`);
  const key = left + side + KEY.gap;
  const boxes = [
    { x: left, y: top, width: side, height: side },
    { x: key, y: top, width: KEY.width, height: side },
  ];
  boxes.forEach((box, i) => {
    add(svg, "image", { ...box, href: images.get(heatmap)[i], preserveAspectRatio: "none" });
    add(svg, "rect", { ...box, class: "ea-axis" });
  });
  if (heatmap.capped) {
    const d = `M${key},${top}l${KEY.width / 2},-7l${KEY.width / 2},7z`;
    add(svg, "path", { class: "ea-capped", d, fill: colours.at(-1) });
  }
  for (const i of ticks(0, columns - 1, 5, 1)) {
    add(svg, "text", { x: left + (i + 0.5) * wide, y: bottom + 17, "text-anchor": "middle" }, i);
  }
  for (const i of ticks(0, rows - 1, 5, 1)) {
    add(svg, "text", { x: left - 6, y: top + (i + 0.5) * tall + 4, "text-anchor": "end" }, i);
  }
  for (const value of ticks(low, high, 4)) {
    add(
      svg,
      "text",
      { x: key + KEY.width + 4, y: bottom - share(value) * side + 4 },
      format(value),
    );
  }
  const chosen = { x: left + column * wide, y: top + row * tall, width: wide, height: tall };
  add(svg, "rect", { ...chosen, class: "ea-chosen" });

  const index = (pixels, size, count) => clamp(Math.floor(pixels / size), 0, count - 1);
  return {
    at,
    last: rows * columns - 1,
    below: columns,
    nearest: (x, y) => index(y - top, tall, rows) * columns + index(x - left, wide, columns),
    place: [
      [heatmap.ylabel, row],
      [heatmap.xlabel, column],
    ],
    values: [{ label: "entry", value: matrix[row][column] }],
  };
}
