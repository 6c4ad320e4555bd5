// Brings what React does not draw into step with its data attributes: values, options, live text and plots.
import { paint } from "./paint.mjs";

const all = (selector) => document.querySelectorAll(selector);
const hooks = [];
const sizes = new ResizeObserver((entries) => entries.forEach(({ target }) => draw(target)));
let scheduled = false;
// While λ is dragged: the figures and texts of a batch of frames, and the place of one in it.
let frame = null;

export const onSynced = (hook) => hooks.push(hook);

export function sync() {
  if (scheduled) return;
  scheduled = true;
  requestAnimationFrame(() => {
    scheduled = false;
    const dialog = document.getElementById("dialog");
    if (!dialog) return;
    // Not showModal, which would put the notices of trouble and progress out of reach too.
    const wanted = dialog.childElementCount > 0;
    if (wanted && !dialog.open) {
      dialog.opener = document.activeElement;
      dialog.show();
    }
    all("main, #header, #lesson").forEach((part) => (part.inert = wanted));
    if (!wanted && dialog.open) {
      dialog.close();
      dialog.opener.focus();
    }
    all("select, textarea[data-action]").forEach(fill);
    all("[data-live]").forEach(write);
    hooks.forEach((hook) => hook());
    all(".plot").forEach(draw);
  });
}

export function showFrame(next) {
  frame = next;
  document.documentElement.classList.toggle("previewing", Boolean(frame));
  sync();
}

function fill(control) {
  const { options, value } = control.dataset;
  if (options !== control.filled) control.replaceChildren(...JSON.parse((control.filled = options)).map(option));
  const kept = control.matches("textarea") && (control.draft || control.refused);
  if (!kept && control.value !== value && (control.wanted !== value || !control.matches(".waiting :focus")))
    control.value = value;
  control.wanted = value;
  control.setAttribute("aria-invalid", Boolean(kept && control.refused));
}

function option([value, label]) {
  if (!Array.isArray(label)) return new Option(label, value);
  const group = Object.assign(document.createElement("optgroup"), { label: value });
  group.append(...label.map(option));
  return group;
}

function write(span) {
  const text = span.override ?? frame?.texts[span.dataset.live]?.[frame.place] ?? span.dataset.text;
  if (span.textContent !== text) span.textContent = text;
}

// Paints only if something that the picture depends on has changed.
function draw(plot) {
  if (!plot.canvas) {
    plot.canvas = plot.appendChild(document.createElement("canvas"));
    sizes.observe(plot);
  }
  if (!plot.isConnected) return sizes.unobserve(plot);
  if (plot.source !== plot.dataset.figure) {
    plot.exact = JSON.parse((plot.source = plot.dataset.figure));
    plot.zoom = null;
  }
  const ahead = frame?.figures[plot.dataset.name];
  const { theme, projector, selected } = document.documentElement.dataset;
  const [figure, place] = ahead ? [ahead, frame.place] : [plot.exact, 0];
  const inputs = [
    figure,
    place,
    plot.clientWidth,
    plot.clientHeight,
    devicePixelRatio,
    theme,
    projector,
    selected,
    plot.zoom,
  ];
  if (!plot.clientWidth || !plot.clientHeight || inputs.every((input, i) => input === plot.inputs?.[i])) return;
  plot.inputs = inputs;
  plot.view = paint(plot, figure, place, ahead ? null : plot.zoom);
  plot.canvas.className = "trace";
}

const watched = ["data-figure", "data-value", "data-options", "data-text", "data-theme", "data-selected"];
new MutationObserver((records) => {
  const ours = ({ target }) => target.matches?.("[data-live], select, .plot, #tooltip");
  if (records.some((record) => record.type === "attributes" || !ours(record))) sync();
}).observe(document.documentElement, { subtree: true, childList: true, attributeFilter: watched });
