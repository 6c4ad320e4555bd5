// The conversation with the server. One event is out at a time, so an old answer never replaces a newer one.
import { onSynced, sync } from "./render.mjs";
import { say, working } from "./status.mjs";

const root = document.documentElement;
const waiting = [];
const have = {};
const listeners = [];
let pending = null;
let lastWasLive = false;
export let state = "";

export const idle = () => !pending && !waiting.length;
// `listener` runs when an answer has been applied, or an event has failed.
export const onAnswer = (listener) => listeners.push(listener);

// A `live` event comes from a moving slider: only the newest of those is kept, and they share one step of history.
export function send({ action, arg = "", value = "", control = null, live = false }) {
  if (waiting.at(-1)?.live && waiting.at(-1).action === action) waiting.pop();
  waiting.push({ action, arg, value: String(value), control, live });
  root.classList.add("waiting");
  if (!pending) next();
}

export async function post(route, body) {
  const headers = { "Content-Type": "application/json" };
  const answer = await fetch(route, { method: "POST", headers, body: JSON.stringify({ state, ...body }) });
  if (!answer.ok) throw new Error(reason(await answer.text()));
  return answer;
}

export function reason(text) {
  try {
    return JSON.parse(text).error;
  } catch {
    return text.startsWith("<") || !text ? "The server could not do that. Your work is as it was." : text;
  }
}

function next() {
  pending = waiting.shift() ?? null;
  if (!pending) return;
  const { action, arg, value } = pending;
  pending.id = [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(16)).join("");
  pending.timer = setTimeout(watch, 700, pending);
  const event = { id: pending.id, action, arg, value, have, state: action === "open" ? value : state };
  dash_clientside.set_props("event", { data: event });
}

async function watch(event) {
  // Dash tells nobody when a request fails, but its sign of a request under way then goes.
  event.silent = document.querySelector("._dash-loading-callback") ? 0 : (event.silent ?? 0) + 1;
  if (event.silent > 2) {
    say("The server did not answer. It may be stopped, or this took too long. Your work is as it was; try again.");
    return finish();
  }
  working("Working…", event.done);
  const { done } = await fetch(`job/${event.id}`).then(
    (answer) => answer.json(),
    () => ({}),
  );
  if (pending !== event) return;
  working("Working…", (event.done = done || event.done));
  event.timer = setTimeout(watch, 400, event);
}

function finish() {
  clearTimeout(pending.timer);
  working(null);
  next();
  listeners.forEach((listener) => listener());
  sync();
}

export function receive(reply) {
  if (reply?.id !== pending?.id || !pending) return;
  if (reply.state) {
    const step = pending.action === "open" || lastWasLive ? "replaceState" : "pushState";
    // A link that did not open whole stays in the address bar, so that nothing of it is lost.
    if (!reply.failed && `#${reply.state}` !== location.hash) history[step](null, "", `#${reply.state}`);
    lastWasLive = pending.live;
    state = reply.state;
    document.title = `${reply.title} · Unbend`;
    Object.assign(root.dataset, reply.flags);
    document.querySelectorAll("textarea").forEach((field) => (field.refused = false));
  }
  for (const [region, [digest, children]] of Object.entries(reply.regions)) {
    have[region] = digest;
    dash_clientside.set_props(region, { children: JSON.parse(children) });
  }
  if (pending.control) pending.control.refused = Boolean(reply.failed);
  // The details lie below the first screen, so opening one brings it into view.
  if (pending.arg === "details")
    setTimeout(() => document.getElementById("details").scrollIntoView({ block: "nearest", behavior: "smooth" }), 60);
  // What was asked for after a failure took the failed change for granted.
  if (reply.failed && !pending.live) waiting.length = 0;
  say(reply.failed ? "" : null);
  finish();
}

export function cancel() {
  dispatchEvent(new Event("cancel-transfer"));
  if (!pending) return;
  fetch(`job/${pending.id}`, { method: "DELETE" });
  waiting.length = 0;
  finish();
}

export function start() {
  if (!document.getElementById("app")) return setTimeout(start, 5);
  const open = () => send({ action: "open", value: location.hash });
  onSynced(() => root.classList.toggle("waiting", !idle()));
  addEventListener("popstate", open);
  open();
}
