// Files in and out.
import { post, reason, send } from "./server.mjs";
import { say, working } from "./status.mjs";

export function choose(action) {
  // A new input each time, so that the same file can be sent twice.
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.onchange = () => input.files.length && upload(input.files[0], action);
  input.click();
}

export function pasted(clipboard) {
  const text = clipboard.getData("text/plain");
  if (text.trim().includes("\n")) upload(new File([text], "Pasted cells.txt"));
  else if (clipboard.files.length) upload(clipboard.files[0]);
}

export function upload(file, action = "uploaded") {
  const limit = Number(document.getElementById("app").dataset.mostBytes);
  const megabytes = (bytes) => `${Math.round(bytes / 2 ** 20).toLocaleString("en")} MB`;
  if (file.size > limit)
    return say(
      `The file has ${megabytes(file.size)}, and the limit is ${megabytes(limit)}. Keep only the columns that you need.`,
    );
  const request = new XMLHttpRequest();
  const abort = () => request.abort();
  request.open("POST", `upload?name=${encodeURIComponent(file.name)}`);
  request.upload.onprogress = ({ loaded, total }) => working(`Sending ${file.name}`, loaded / total);
  request.upload.onload = () => working(`Reading ${file.name}`);
  request.onerror = () => say("The upload broke off. Your work is as it was; send the file again.");
  request.onload = () =>
    request.status === 200 ? send({ action, value: request.responseText }) : say(reason(request.responseText));
  request.onloadend = () => {
    removeEventListener("cancel-transfer", abort);
    working(null);
  };
  addEventListener("cancel-transfer", abort);
  working(`Sending ${file.name}`, 0);
  request.send(file);
}

export async function download(kind, arg = "") {
  const slow = setTimeout(working, 500, "Preparing the file…");
  try {
    const answer = await post("download", { kind, arg });
    const header = answer.headers.get("Content-Disposition");
    const encoded = header.match(/filename\*=UTF-8''([^;]+)/)?.[1];
    const name = encoded ? decodeURIComponent(encoded) : header.match(/filename="?([^";]+)/)[1];
    const href = URL.createObjectURL(await answer.blob());
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(URL.revokeObjectURL, 60_000, href);
  } catch (error) {
    say(error.message);
  } finally {
    clearTimeout(slow);
    working(null);
  }
}
