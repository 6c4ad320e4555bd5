// Sliders. One that has frames paints them as it moves and asks the server only on release; the others ask as they go.
import { frameAt, want, whenLoaded } from "./frames.mjs";
import { onSynced, showFrame, sync } from "./render.mjs";
import { idle, onAnswer, send } from "./server.mjs";

const root = document.documentElement;
// The slider that is ahead of the server: its id, its stop, and whether a hand or the play button still has it.
let moved = null;

const stopsOf = (slider) => JSON.parse(slider.dataset.stops);
const readout = (id) => document.querySelector(`[data-live="${id}"]`);

function closest(slider, value) {
  const stops = stopsOf(slider);
  return ((value - stops[0]) / (stops.at(-1) - stops[0])) * (stops.length - 1);
}

function move(slider, place, held) {
  const stops = stopsOf(slider);
  place = Math.min(Math.max(Math.round(place), 0), stops.length - 1);
  if (held && moved?.id === slider.id && moved.place === place && moved.held) return;
  if (moved && moved.id !== slider.id) settle();
  moved = { id: slider.id, place, held, value: stops[place] };
  root.classList.toggle("dragging", held);
  if (readout(slider.id)) readout(slider.id).override = JSON.parse(slider.dataset.labels)[place];
  const frame = frameAt(slider, moved.value);
  showFrame(frame);
  if (!held || !frame) send({ action: slider.dataset.slides, arg: slider.dataset.arg, value: moved.value, live: held });
}

function release() {
  const slider = moved?.held && document.getElementById(moved.id);
  if (slider) move(slider, moved.place, false);
  else if (moved?.held) settle();
}

function settle() {
  if (readout(moved.id)) readout(moved.id).override = null;
  moved = null;
  root.classList.remove("dragging", "playing");
  showFrame(null);
}

onAnswer(() => moved && !moved.held && idle() && settle());
whenLoaded(
  () =>
    moved && document.getElementById(moved.id) && showFrame(frameAt(document.getElementById(moved.id), moved.value)),
);

onSynced(() => {
  for (const slider of document.querySelectorAll(".slider")) {
    const handle = slider.querySelector(".handle");
    const value = moved?.id === slider.id ? moved.value : Number(slider.dataset.value);
    const share = closest(slider, value) / (stopsOf(slider).length - 1);
    handle.style.left = `${100 * Math.min(Math.max(share, 0), 1)}%`;
    handle.setAttribute("aria-valuenow", value);
    handle.setAttribute("aria-valuetext", readout(slider.id)?.textContent ?? value);
    // Frames cost the server time, so they are fetched only for a slider that is in use or about to be.
    if (slider.offsetParent && (slider.dataset.engaged || slider.parentElement.matches(":hover, :focus-within")))
      want(slider);
  }
});

function follow(event) {
  const slider = document.getElementById(follow.id);
  const { left, width } = slider?.getBoundingClientRect() ?? {};
  if (slider) move(slider, ((event.clientX - left) / width) * (stopsOf(slider).length - 1), true);
}

addEventListener("pointerover", ({ target }) => target.closest("section:has(> .slider)") && sync());
addEventListener("pointerdown", (event) => {
  const slider = event.target.closest(".slider");
  if (root.classList.contains("playing") && !event.target.closest(".play")) play();
  if (!slider || event.button || event.target.closest("button")) return;
  event.preventDefault();
  slider.querySelector(".handle").focus({ preventScroll: true, focusVisible: false });
  follow.id = slider.id;
  follow(event);
  addEventListener("pointermove", follow);
});
for (const end of ["pointerup", "pointercancel"]) {
  addEventListener(end, () => {
    if (!follow.id) return;
    follow.id = null;
    removeEventListener("pointermove", follow);
    release();
  });
}

const KEYS = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
  Home: -1e6,
  End: 1e6,
};
addEventListener("keydown", (event) => {
  const slider = event.target.closest(".slider");
  if (!slider || !(event.key in KEYS)) return;
  event.preventDefault();
  const step = KEYS[event.key];
  const from = moved?.id === slider.id ? moved.place : closest(slider, Number(slider.dataset.value));
  move(slider, (step > 0 ? Math.floor(from + 1e-6) : Math.ceil(from - 1e-6)) + step, true);
});
addEventListener("keyup", (event) => event.key in KEYS && release());
addEventListener("focusout", ({ target }) => target.matches?.(".handle") && !follow.id && release());

// Sweeps λ to and fro until it is pressed again.
export function play() {
  if (!root.classList.toggle("playing")) return release();
  let [place, way, before] = [null, -1, performance.now()];
  requestAnimationFrame(function step(now) {
    const slider = document.getElementById("lambda-slider");
    if (!slider || !root.classList.contains("playing")) return;
    const last = stopsOf(slider).length - 1;
    place =
      (place ?? closest(slider, Number(slider.dataset.value))) + (way * last * Math.min(now - before, 100)) / 6000;
    way = place <= 0 ? 1 : place >= last ? -1 : way;
    before = now;
    move(slider, place, true);
    requestAnimationFrame(step);
  });
}
