// Draws the points straight into pixels.
import { values } from "./paint.mjs";

// The numbers of the rows that are marked in every figure.
export const selected = new Set();
const shapes = new Map();

export function stamp(plot, view, ratio, em, colour) {
  const { width, height } = plot.canvas;
  if (plot.image?.width !== width || plot.image?.height !== height) plot.image = new ImageData(width, height);
  plot.image.data.fill(0);
  const total = view.points.reduce((sum, layer) => sum + layer.x.length, 0);
  const room = Math.min(1, Math.sqrt(((view.right - view.left) * (view.bottom - view.top)) / (250 * em * em)));
  const radius = ratio * em * Math.max(0.11, (total < 60 ? 0.3 : total < 500 ? 0.24 : 0.16) * Math.max(room, 0.6));
  const opacity = total < 60 ? 0.9 : total < 500 ? 0.72 : 0.5;
  const inks = new Map();
  const ink = (name) => inks.get(name) ?? inks.set(name, rgb(colour(name))).get(name);
  const inside = (x, y) => x >= view.left - 1 && x <= view.right + 1 && y >= view.top - 1 && y <= view.bottom + 1;
  const marked = [];
  for (const layer of view.points) {
    const [rows, groups] = [values(layer.rows), values(layer.groups)];
    const shape = layer.hollow ? disc(radius + 1.5 * ratio, radius) : disc(radius, 0);
    const colours = Array.from({ length: 9 }, (_, i) => ink(groups ? `series-${i}` : layer.colour));
    const alpha = selected.size && rows ? opacity / 2 : layer.hollow ? 1 : opacity;
    for (let i = 0; i < layer.x.length; i++) {
      if (!inside(layer.x[i], layer.y[i])) continue;
      const [x, y] = [Math.round(layer.x[i] * ratio), Math.round(layer.y[i] * ratio)];
      if (rows && selected.has(rows[i])) marked.push([x, y]);
      else press(plot.image, shape, x, y, colours[groups ? groups[i] % 9 : 0], alpha);
    }
  }
  for (const [x, y] of marked) press(plot.image, disc(radius + 1.5 * ratio, 0), x, y, ink("selected"), 1);
  return plot.image;
}

const rgb = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

// Triples of an offset across, an offset down, and how much of that pixel the mark covers.
function disc(outer, inner) {
  const key = `${outer.toFixed(1)} ${inner.toFixed(1)}`;
  if (!shapes.has(key)) {
    const cells = [];
    const reach = Math.ceil(outer + 0.5);
    for (let y = -reach; y <= reach; y++) {
      for (let x = -reach; x <= reach; x++) {
        const distance = Math.hypot(x, y);
        const cover = Math.min(outer + 0.5 - distance, inner ? distance - inner + 0.5 : 1, 1);
        if (cover > 0.02) cells.push(x, y, cover);
      }
    }
    shapes.set(key, new Float32Array(cells));
  }
  return shapes.get(key);
}

function press({ data, width }, shape, x, y, [red, green, blue], opacity) {
  for (let i = 0; i < shape.length; i += 3) {
    const at = 4 * ((y + (shape[i + 1] | 0)) * width + x + (shape[i] | 0));
    if (at < 0 || at >= data.length) continue;
    const added = shape[i + 2] * opacity;
    const alpha = added + (data[at + 3] / 255) * (1 - added);
    const share = added / alpha;
    data[at] += (red - data[at]) * share;
    data[at + 1] += (green - data[at + 1]) * share;
    data[at + 2] += (blue - data[at + 2]) * share;
    data[at + 3] = alpha * 255;
  }
}
