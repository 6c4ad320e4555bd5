// A step starts at the top of the page, wherever the last one was left, and points out the card that it is about.
import { onSynced } from "./render.mjs";

let shown;

function toTop() {
  for (const part of [document.documentElement, ...document.querySelectorAll("main, .side")]) part.scrollTop = 0;
}

function cardCalled(start) {
  const headings = [...document.querySelectorAll("main :is(.card, .panel) :is(h2, h3)")];
  return headings
    .find((heading) => heading.offsetParent && heading.textContent.startsWith(start))
    ?.closest(".card, .panel");
}

onSynced(() => {
  const { step, show } = document.querySelector(".lesson")?.dataset ?? {};
  const card = show && cardCalled(show);
  for (const old of document.querySelectorAll("[data-spotlight]")) old.toggleAttribute("data-spotlight", old === card);
  if (card) card.toggleAttribute("data-spotlight", true);
  if (step === shown) return;
  shown = step;
  toTop();
  // On a phone the whole page scrolls, which would take the step's text away before it is read.
  if (card && matchMedia("(min-width: 861px)").matches) card.scrollIntoView({ block: "nearest" });
});

addEventListener("click", ({ target }) => target.closest(".offer") && toTop());
