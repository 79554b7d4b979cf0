// Conveniences only: every page works without them, and the ledger does its own adding.
(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];

  // The launch token has been exchanged for a cookie, so keep it out of bookmarks and screenshots.
  const address = new URL(location);
  if (address.searchParams.has("token")) {
    address.searchParams.delete("token");
    history.replaceState(null, "", address);
  }
  if (!document.querySelector("#count")) document.querySelector("main > .refused[role]")?.focus();

  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && !event.target.matches("input, select")) {
      event.preventDefault();
      document.querySelector("#search")?.focus();
    }
    if (event.key === "Escape") document.querySelector(".as-of")?.removeAttribute("open");
  });

  const tickAll = document.querySelector("#tick-all");
  if (tickAll) {
    tickAll.parentElement.hidden = false;
    tickAll.addEventListener("change", () => {
      for (const box of all("[name=request]:not([data-own])")) box.checked = tickAll.checked;
    });
  }

  const drop = document.querySelector(".drop");
  if (drop) {
    const input = drop.querySelector("input");
    drop.addEventListener("dragover", (event) => {
      event.preventDefault();
      drop.classList.add("over");
    });
    drop.addEventListener("dragleave", () => drop.classList.remove("over"));
    drop.addEventListener("drop", (event) => {
      event.preventDefault();
      input.files = event.dataTransfer.files;
      input.form.requestSubmit();
    });
  }

  const count = document.querySelector("#count");
  if (!count) return;

  // In whole cents, or NaN if the text is no amount.
  const cents = (text) => {
    const found = /^\$?(\d{1,3}(?:,\d{3})+|\d*)(?:\.(\d{1,2}))?$/.exec(text.trim());
    return found ? Number(found[1].replaceAll(",", "")) * 100 + Number((found[2] ?? "").padEnd(2, "0")) : NaN;
  };
  const worth = ({ value, dataset: { each } }) => {
    if (each === "coin") return cents(value);
    return /^\d+$/.test(value.trim()) ? Number(value) * cents(each) : NaN;
  };
  const addUp = (cell) => {
    const keyed = all("[data-each]", cell).filter((box) => box.value.trim());
    for (const box of all("[data-each]", cell)) box.ariaInvalid = String(keyed.includes(box) && isNaN(worth(box)));
    const sum = keyed.map(worth).reduce((one, other) => one + other, 0);
    const [output, total] = [cell.querySelector("output"), cell.querySelector(".sum input").value.trim()];
    const differs = isNaN(sum) || (total !== "" && cents(total) !== sum);
    const shown = isNaN(sum) ? "?" : (sum / 100).toLocaleString("en-US", { minimumFractionDigits: 2 });
    output.value = keyed.length ? `${shown} ${differs ? "≠" : "="}` : "";
    output.classList.toggle("differs", differs);
  };
  const cells = all(".cell", count);
  cells.forEach(addUp);
  let isUnsaved = false;
  count.addEventListener("input", ({ target }) => {
    isUnsaved = true;
    if (target.closest(".cell")) addUp(target.closest(".cell"));
  });
  count.addEventListener("submit", () => (isUnsaved = false));
  addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

  const boxes = all("input:not([type=hidden], [type=checkbox]), button", count);
  const beside = (box, step) => {
    const cell = box.closest(".cell");
    const next = cell && cells[cells.indexOf(cell) + step];
    if (!next) return step > 0 && cell ? count.querySelector(".signoff input") : null;
    const [here, there] = [all("input", cell), all("input", next)];
    return box.dataset.each ? there[Math.min(here.indexOf(box), there.length - 1)] : there.at(-1);
  };
  count.addEventListener("keydown", (event) => {
    const box = event.target;
    if (!box.matches("input")) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) return event.preventDefault(), count.requestSubmit();
    // Enter never saves by itself, since a count cannot be changed once it has been saved.
    const later = boxes.find((other) => box.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING);
    const moves = {
      Enter: () => (event.shiftKey ? boxes[boxes.indexOf(box) - 1] : later),
      ArrowDown: () => beside(box, 1),
      ArrowUp: () => beside(box, -1),
    };
    if (!Object.hasOwn(moves, event.key)) return;
    event.preventDefault();
    const next = moves[event.key]();
    next?.focus();
    next?.select?.();
  });
  const told = document.querySelector(".refused, .done, #saved");
  (document.querySelector(".refused") ? count.querySelector(".wrong input") ?? boxes[0] : boxes[0]).focus({ preventScroll: !!told });
})();
