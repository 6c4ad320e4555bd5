// A step starts at the top of the page, wherever the last one was left.
const MOVES = "[data-action=open_step], [data-action=open_simulator], [data-action=close_lesson]";

addEventListener("click", ({ target }) => {
  if (!target.closest(MOVES)) return;
  for (const part of [document.documentElement, ...document.querySelectorAll("main, .side")]) part.scrollTop = 0;
});
