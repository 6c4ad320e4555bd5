// The two notices that the page raises by itself: trouble, and work in progress.
const part = (selector) => document.querySelector(selector);

// With "" the server's own message shows. With null the notice closes.
export function say(text) {
  const box = part("#trouble");
  part("[data-live=trouble]").textContent = part("[data-live=trouble]").dataset.text = text ?? "";
  part("#message").hidden = text !== "";
  show(box, text !== null);
}

export function working(text, share) {
  part("[data-live=working]").textContent = part("[data-live=working]").dataset.text = text ?? "";
  if (share === undefined) part("#working progress").removeAttribute("value");
  else part("#working progress").value = share;
  show(part("#working"), text !== null);
}

export const show = (toast, shown) => toast.classList.toggle("shown", shown);
