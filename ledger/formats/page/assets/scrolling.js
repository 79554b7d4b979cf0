// Says so above any table that is wider than the screen, since a phone shows no scroll bar.
"use strict";
(() => {
  const observer = new ResizeObserver((changes) => {
    for (const { target } of changes) {
      const overflows = target.scrollWidth > target.clientWidth + 1;
      target.classList.toggle("overflows", overflows);
      target.previousElementSibling.hidden = !overflows;
    }
  });
  for (const box of document.querySelectorAll(".scroll")) {
    const hint = document.createElement("p");
    hint.className = "hint note screen-only";
    hint.textContent = "Scroll sideways for more →";
    hint.hidden = true;
    box.before(hint);
    observer.observe(box);
  }
})();
