// Paints a figure (components/figure.py) on a canvas. The exact picture and a drag's frames both come through here.
import { stamp } from "./stamp.mjs";
import { ticks } from "./ticks.mjs";

const STEPS = 2 ** 14;
const GAP = -(2 ** 15);
const WHOLE = { x: [0, 1], y: [0, 1] };

// One frame's part of an encoded array.
export function values(array, place = 0) {
  if (!array) return null;
  if (!array.numbers) {
    const text = atob(array.int16 ?? array.int32);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    array.numbers = array.int16 === undefined ? new Int32Array(bytes.buffer) : new Int16Array(bytes.buffer);
  }
  const start = array.numbers.length > array.count ? place * array.count : 0;
  return array.numbers.subarray(start, start + array.count);
}

// Gives the view: where things fell, for hovering, selecting and clicking.
export function paint(plot, figure, place, zoom) {
  const { canvas, clientWidth: width, clientHeight: height } = plot;
  const ratio = Math.min(devicePixelRatio, 2);
  const [across, down] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = canvas.getContext("2d");
  const style = getComputedStyle(plot);
  const em = parseFloat(style.fontSize);
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  pen.resetTransform();
  pen.font = `${em}px ${style.fontFamily}`;
  const view = lay(pen, figure, place, zoom ?? WHOLE, width, height, em);
  const layers = figure.layers.map((layer) => ({
    ...layer,
    ...Object.fromEntries(["x", "y", "x2", "y2"].map((key) => [key, view.pixels(key[0], values(layer[key], place))])),
  }));
  view.points = layers.filter((layer) => layer.kind === "points");

  // Stamping pixels is far quicker than drawing arcs, but it replaces the canvas: so it goes first, and the rest around it.
  pen.putImageData(stamp(plot, view, ratio, em, colour), 0, 0);
  pen.scale(ratio, ratio);
  Object.assign(pen, { lineJoin: "round", lineCap: "round" });
  for (const layer of layers) {
    if (layer.kind === "points") continue;
    pen.save();
    pen.beginPath();
    pen.rect(view.left, view.top - 1, view.right - view.left, view.bottom - view.top + 2);
    if (layer.kind !== "marker") pen.clip();
    pen.beginPath();
    pen.fillStyle = pen.strokeStyle = colour(layer.colour);
    pen.lineWidth = ((layer.width ?? 1) * em) / 12;
    pen.setLineDash(layer.dashed ? [em / 3, em / 3] : []);
    if (layer.opacity) Object.assign(pen, { globalAlpha: layer.opacity, globalCompositeOperation: "destination-over" });
    MARKS[layer.kind](pen, layer, view, em, colour);
    pen.restore();
  }
  axes(pen, figure, view, em, colour);
  return view;
}

function lay(pen, figure, place, zoom, width, height, em) {
  const range = (key) => {
    const [low, high] = [figure[key].low, figure[key].high].map((ends) => ends[place] ?? ends[0]);
    return zoom[key].map((share) => low + share * (high - low));
  };
  const view = { zoom, click: figure.click, x: range("x"), y: range("y"), top: em * (figure.caption ? 1.6 : 0.5) };
  const names = Math.max(0, ...figure.y.levels.map((name) => pen.measureText(name).width));
  // The margins do not follow the labels, which would make the frame shake in a drag.
  view.left = figure.bare
    ? 2
    : Math.min(Math.max(names + em * (figure.y.label ? 2 : 0.8), em * (figure.y.label ? 4.7 : 3.3)), width * 0.45);
  view.right = width - (figure.bare ? 2 : em * 0.8);
  view.bottom = height - (figure.bare ? 2 : em * (figure.x.label ? 2.9 : 1.6));
  if (figure.bare && !figure.caption) view.top = 2;
  view.pixels = (key, steps) => {
    if (!steps) return null;
    const [from, to] = key === "x" ? [view.left, view.right] : [view.bottom, view.top];
    const scale = (to - from) / (zoom[key][1] - zoom[key][0]);
    const result = new Float32Array(steps.length);
    for (let i = 0; i < steps.length; i++)
      result[i] = steps[i] === GAP ? NaN : from + (steps[i] / STEPS - zoom[key][0]) * scale;
    return result;
  };
  return view;
}

// The stretches of a line that have no gap.
function runs(...arrays) {
  const found = [[]];
  arrays[0].forEach((_, i) => (arrays.some((each) => Number.isNaN(each[i])) ? found.push([]) : found.at(-1).push(i)));
  return found.filter((run) => run.length);
}

const MARKS = {
  line(pen, { x, y }) {
    for (const run of runs(x, y)) run.forEach((i, along) => pen[along ? "lineTo" : "moveTo"](x[i], y[i]));
    pen.stroke();
  },
  band(pen, { x, y, y2 }) {
    for (const run of runs(x, y, y2)) {
      run.forEach((i, along) => pen[along ? "lineTo" : "moveTo"](x[i], y[i]));
      run.reverse().forEach((i) => pen.lineTo(x[i], y2[i]));
    }
    pen.fill();
  },
  boxes(pen, { x, x2, y, y2 }) {
    for (let i = 0; i < Math.max(x.length, x2.length, y.length, y2.length); i++) {
      const [left, right, bottom, top] = [x, x2, y, y2].map((each) => each[i] ?? each[0]);
      const width = right - left;
      pen.rect(left, top, Math.abs(width) > 4 ? width - Math.sign(width) : width || 1, bottom - top);
    }
    pen.fill();
  },
  rule(pen, { x, y, label, high }, view, em) {
    pen.moveTo(x?.[0] ?? view.left, y?.[0] ?? view.top);
    pen.lineTo(x?.[0] ?? view.right, y?.[0] ?? view.bottom);
    pen.stroke();
    const room = !x || x[0] + pen.measureText(label).width + em < view.right;
    const crowded = x && Math.abs(x[0] - view.lastRule) < 7 * em;
    pen.textAlign = x && room ? "left" : "right";
    if (x)
      pen.fillText(
        label,
        x[0] + (room ? 1 : -1) * em * 0.4,
        high ? view.top + em * (crowded ? 2.5 : 1.2) : view.bottom - em * (crowded ? 1.8 : 0.5),
      );
    else pen.fillText(label, view.right - em * 0.3, y[0] + em * (y[0] > view.bottom - 1.5 * em ? -0.4 : 1.15));
    if (x) view.lastRule = x[0];
  },
  marker(pen, { x, y, label }, view, em, colour) {
    if (!(x[0] >= view.left && x[0] <= view.right && y[0] >= view.top && y[0] <= view.bottom)) return;
    pen.arc(x[0], y[0], em * 0.5, 0, 2 * Math.PI);
    Object.assign(pen, { strokeStyle: colour("surface"), lineWidth: 3 });
    pen.stroke();
    pen.fill();
    pen.textAlign = x[0] > (view.left + view.right) / 2 ? "right" : "left";
    pen.fillText(label, x[0] + (pen.textAlign === "left" ? 0.8 : -0.8) * em, y[0] + 0.35 * em);
  },
};

function axes(pen, figure, view, em, colour) {
  const { left, right, top, bottom } = view;
  const write = (text, x, y, align, room) => {
    while (text.length > 2 && pen.measureText(text).width > room) text = `${text.slice(0, -2)}…`;
    pen.textAlign = align;
    pen.fillText(text, x, y);
  };
  pen.save();
  pen.fillStyle = colour("ink");
  if (figure.caption) write(figure.caption, left, em * 1.1, "left", right - left);
  if (figure.bare) return pen.restore();
  write(figure.x.label, (left + right) / 2, bottom + em * 2.6, "center", right - left);
  pen.rotate(-Math.PI / 2);
  const tall = pen.canvas.clientHeight;
  const half = Math.min(pen.measureText(figure.y.label).width, tall) / 2;
  write(figure.y.label, -Math.max((top + bottom) / 2, half), em, "center", tall);
  pen.rotate(Math.PI / 2);
  pen.fillStyle = colour("muted");
  pen.beginPath();
  const across = ticks(figure.x, ...view.x, (right - left) / (em * 5.5));
  const room = figure.x.levels.length ? (right - left) / across.length - 4 : Infinity;
  for (const [share, label] of across) {
    const x = Math.round(left + share * (right - left));
    write(label, x, bottom + em * 1.25, "center", room);
    if (!figure.x.levels.length) pen.rect(x, top, 1, bottom - top);
  }
  for (const [share, label] of ticks(figure.y, ...view.y, (bottom - top) / (em * 2.8))) {
    const y = Math.round(bottom - share * (bottom - top));
    // A long number is squeezed, since a shortened one would be wrong.
    if (figure.y.levels.length) write(label, left - em * 0.4, y + em * 0.35, "right", left - em * 0.6);
    else
      Object.assign(pen, { textAlign: "right" }).fillText(
        label,
        left - em * 0.4,
        y + em * 0.35,
        left - em * (figure.y.label ? 1.6 : 0.5),
      );
    pen.rect(left, y, right - left, 1);
  }
  pen.rect(left, bottom, right - left, 1);
  Object.assign(pen, { fillStyle: colour("grid"), globalCompositeOperation: "destination-over" });
  pen.fill();
  pen.restore();
}
