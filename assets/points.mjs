// The pointer on a plot: hovering names a row, a click or a box selects rows, and some plots send a click's x.
import { values } from "./paint.mjs";
import { onSynced, sync } from "./render.mjs";
import { post, send } from "./server.mjs";
import { selected } from "./stamp.mjs";
import { show } from "./status.mjs";
import { roundStep } from "./ticks.mjs";

const root = document.documentElement;
let press = null;
let hovered = null;
let table = null;

const local = (plot, event) => {
  const { left, top } = plot.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
};

function* rowsIn(plot) {
  for (const { rows, x, y } of plot.view?.points ?? []) {
    for (const [i, row] of values(rows)?.entries() ?? []) yield [row, x[i], y[i]];
  }
}

function nearest(plot, [atX, atY], reach) {
  let found = null;
  for (const [row, x, y] of rowsIn(plot)) {
    const distance = Math.hypot(x - atX, y - atY);
    if (distance < reach) [found, reach] = [row, distance];
  }
  return found;
}

function changed() {
  const out = new Set(root.dataset.out?.split(",").map(Number));
  const outside = [...selected].filter((row) => out.has(row)).length;
  const bar = document.getElementById("selection");
  const zoomed = [...document.querySelectorAll(".plot")].some((plot) => plot.zoom);
  const count = selected.size === 1 ? `Row ${[...selected]}` : `${selected.size.toLocaleString("en")} rows`;
  bar.querySelector("[data-live]").dataset.text = selected.size ? `${count} selected` : "Zoomed in";
  bar.querySelector("[data-local=leave_out]").hidden = outside === selected.size;
  bar.querySelector("[data-local=put_back]").hidden = !outside;
  bar.querySelector("[data-local=zoom]").hidden = selected.size < 2;
  show(bar, selected.size > 0 || zoomed);
  root.dataset.selected = Number(root.dataset.selected ?? 0) + 1;
}

export function clear() {
  selected.clear();
  document.querySelectorAll(".plot").forEach((plot) => (plot.zoom = null));
  changed();
}

export function sendSelected(action) {
  send({ action, value: [...selected].join() });
  clear();
}

// Each plot closes in on the selected rows, until its figure changes.
export function zoom() {
  for (const plot of document.querySelectorAll(".plot")) {
    const found = [...rowsIn(plot)].filter(([row, x, y]) => selected.has(row) && !Number.isNaN(x + y));
    if (found.length < 2) continue;
    const { left, right, top, bottom, zoom: now } = plot.view;
    const around = (shares, [from, to]) => {
      const [low, high] = [Math.min(...shares), Math.max(...shares)].map((share) => from + share * (to - from));
      const pad = Math.max((high - low) * 0.06, 0.005);
      return [low - pad, high + pad];
    };
    plot.zoom = {
      x: around(
        found.map(([, x]) => (x - left) / (right - left)),
        now.x,
      ),
      y: around(
        found.map(([, , y]) => (bottom - y) / (bottom - top)),
        now.y,
      ),
    };
  }
  selected.clear();
  changed();
}

function hover(row, event) {
  const tip = document.getElementById("tooltip");
  const write = (lines) =>
    tip.replaceChildren(...lines.map((line) => Object.assign(document.createElement("div"), { textContent: line })));
  if (!tip) return;
  show(tip, row !== null);
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - 220)}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - 170)}px`;
  if (row === hovered || (hovered = row) === null) return;
  write([`Row ${row.toLocaleString("en")}`]);
  setTimeout(async () => {
    const lines =
      hovered === row &&
      (await post("row", { row }).then(
        (answer) => answer.json(),
        () => null,
      ));
    if (lines && hovered === row) write(lines);
  }, 60);
}

addEventListener("pointerdown", (event) => {
  const plot = event.target.closest(".plot");
  if (!plot?.view || event.button || plot.closest("button")) return;
  press = { plot, from: local(plot, event), box: null };
});

addEventListener("pointermove", (event) => {
  const plot = press?.plot ?? event.target.closest?.(".plot");
  if (!press) {
    const row = plot && !plot.closest("button") && !event.buttons ? nearest(plot, local(plot, event), 10) : null;
    if (plot) plot.classList.toggle("clickable", row !== null || Boolean(plot.view?.click));
    return (row !== null || hovered !== null) && hover(row, event);
  }
  const [[x0, y0], [x1, y1]] = [press.from, local(plot, event)];
  if (plot.view.click || !plot.view.points.length || (!press.box && Math.hypot(x1 - x0, y1 - y0) < 5)) return;
  hover(null, event);
  press.box ??= plot.appendChild(Object.assign(document.createElement("div"), { className: "lasso" }));
  const sides = { left: Math.min(x0, x1), top: Math.min(y0, y1), width: Math.abs(x1 - x0), height: Math.abs(y1 - y0) };
  for (const [side, length] of Object.entries(sides)) press.box.style[side] = `${length}px`;
});

addEventListener("pointercancel", () => {
  press?.box?.remove();
  press = null;
});

addEventListener("pointerup", (event) => {
  if (!press) return;
  const { plot, from, box } = press;
  const [to, { view }] = [local(plot, event), plot];
  box?.remove();
  press = null;
  if (view.click) {
    const share = Math.min(Math.max((to[0] - view.left) / (view.right - view.left), 0), 1);
    const step = roundStep(view.x[1] - view.x[0], 400);
    const x = Math.round((view.x[0] + share * (view.x[1] - view.x[0])) / step) * step;
    return send({ action: view.click, value: Number(x.toPrecision(8)) });
  }
  if (box) {
    const between = (at, axis) => (at - from[axis]) * (at - to[axis]) <= 0;
    if (!event.shiftKey) selected.clear();
    for (const [row, x, y] of rowsIn(plot)) if (between(x, 0) && between(y, 1)) selected.add(row);
  } else {
    const row = nearest(plot, to, event.pointerType === "touch" ? 22 : 10);
    if (row === null) selected.clear();
    else if (!selected.delete(row)) selected.add(row);
  }
  changed();
  sync();
});

onSynced(() => {
  const now = `${root.dataset.table} ${root.dataset.tab}`;
  const bar = document.querySelector("#selection.shown");
  if (bar && (now !== table || (!selected.size && ![...document.querySelectorAll(".plot")].some((plot) => plot.zoom))))
    clear();
  table = now;
});
