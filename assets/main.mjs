// Wires the page: every control names its action in a data attribute, and these listeners send it on.
import { choose, download, pasted, upload } from "./files.mjs";
import "./lessons.mjs";
import * as points from "./points.mjs";
import { cancel, receive, send, start } from "./server.mjs";
import { play } from "./slider.mjs";
import { say } from "./status.mjs";

const root = document.documentElement;
const dark = matchMedia("(prefers-color-scheme: dark)");
const showTheme = () => (root.dataset.theme = localStorage.theme ?? (dark.matches ? "dark" : "light"));
showTheme();
dark.addEventListener("change", showTheme);

// What the page does without the server.
const LOCAL = {
  play,
  cancel,
  zoom: points.zoom,
  clear: points.clear,
  leave_out: () => points.sendSelected("leave_out"),
  put_back: () => points.sendSelected("put_back"),
  dismiss: () => say(null),
  theme() {
    localStorage.theme = root.dataset.theme === "dark" ? "light" : "dark";
    showTheme();
  },
  async copy(button) {
    // The clipboard API exists only on HTTPS and localhost, and a class is often served over plain HTTP.
    const holder = Object.assign(document.createElement("textarea"), { value: button.dataset.copy });
    button.after(holder);
    holder.select();
    document.execCommand("copy");
    holder.remove();
    button.focus();
    button.classList.add("copied");
    setTimeout(() => button.classList.remove("copied"), 1500);
  },
};

const sendFrom = (control, value) => send({ action: control.dataset.action, arg: control.dataset.arg, value, control });
const closeDialog = () => document.getElementById("dialog").open && send({ action: "set", arg: "dialog" });

// After one of these another button moves under the pointer, so a double click counts once.
const ONCE = ["leave_out", "put_back", "remove", "pin", "delete_upload"];

addEventListener("click", ({ target, detail }) => {
  const button = target.closest("button");
  if (target.id === "app") closeDialog();
  if (!button) return;
  const { action, value, local, upload: uploads, download: kind, arg } = button.dataset;
  if (detail > 1 && ONCE.includes(action)) return;
  if (action) sendFrom(button, value);
  else if (local) LOCAL[local](button);
  else if (uploads) choose(uploads);
  else if (kind) download(kind, arg);
});

function commit(control) {
  if (!control.draft && control.matches("textarea")) return;
  control.draft = false;
  sendFrom(control, control.value);
}

addEventListener("input", ({ target }) => (target.draft = target.matches("textarea")));
addEventListener("change", ({ target }) => target.dataset.action && commit(target));
addEventListener("keydown", (event) => {
  const field = event.target.closest("textarea[data-action]");
  if (field && event.key === "Enter") {
    event.preventDefault();
    commit(field);
  } else if (event.key === "Escape") {
    if (field) Object.assign(field, { value: field.dataset.value, draft: false, refused: false });
    say(null);
    points.clear();
    closeDialog();
  }
});

addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  root.classList.add("dropping");
});
addEventListener("dragleave", (event) => event.relatedTarget || root.classList.remove("dropping"));
addEventListener("drop", (event) => {
  root.classList.remove("dropping");
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  upload(event.dataTransfer.files[0], event.target.closest("[data-upload]")?.dataset.upload);
});
addEventListener("paste", (event) => event.target.closest?.("textarea, input") || pasted(event.clipboardData));

window.dash_clientside = Object.assign(window.dash_clientside ?? {}, { unbend: { receive } });
start();
