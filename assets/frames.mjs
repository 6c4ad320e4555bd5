// Fetches a slider's frames ahead of a drag, those nearest the handle first, and keeps them until the model changes.
import { idle, post } from "./server.mjs";

let key = null;
let frames = new Map();
let loading = false;
let loaded = () => {};

export const whenLoaded = (listener) => (loaded = listener);
export const frameAt = (slider, stop) => (slider.dataset.frames === key && frames.get(stop)) || null;

export async function want(slider) {
  const wanted = slider.dataset.frames;
  // Other work goes first, unless it is this very drag asking the server for want of frames.
  if (!wanted || loading || !(idle() || document.documentElement.classList.contains("dragging"))) return;
  if (wanted !== key) [key, frames] = [wanted, new Map()];
  const distance = (stop) => Math.abs(stop - slider.querySelector(".handle").getAttribute("aria-valuenow"));
  const missing = JSON.parse(slider.dataset.stops).filter((stop) => !frames.has(stop));
  const stops = missing.sort((a, b) => distance(a) - distance(b)).slice(0, Number(slider.dataset.batch));
  slider.classList.toggle("ready", !stops.length);
  if (!stops.length) return;
  loading = true;
  const batch = await post("frames", { stops }).then(
    (answer) => answer.json(),
    () => ({}),
  );
  loading = false;
  // A frame that could not be made is marked too, so that it is not asked for again: the slider asks the server there.
  stops.forEach((stop, place) => frames.set(stop, batch.key === key ? { ...batch, place } : null));
  loaded();
  if (slider.isConnected) want(slider);
}
