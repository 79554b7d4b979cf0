// Adds sorting and filtering to the findings. The page reads whole without it.
"use strict";
(() => {
  const table = document.getElementById("finding-list");
  if (!table) return;
  const filters = document.getElementById("filters");
  const search = filters.querySelector("input");
  const choices = [...filters.querySelectorAll("select")];
  const headers = [...table.tHead.rows[0].cells];
  const findings = [...table.tBodies].map((body) => {
    const cells = [...body.rows[0].cells].map((cell) => cell.textContent.trim());
    const summary = body.querySelector("summary").textContent;
    return { body, cells, text: [...cells, summary].join(" ").toLowerCase() };
  });
  const collator = new Intl.Collator("en", { numeric: true });

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/);
    const chosen = choices.filter((choice) => choice.selectedIndex > 0);
    let shown = 0;
    for (const { body, cells, text } of findings) {
      body.hidden =
        !words.every((word) => text.includes(word)) ||
        !chosen.every((choice) => cells[choice.dataset.column] === choice.value);
      if (!body.hidden) shown += 1;
    }
    // This line prints, so that a filtered list on paper cannot pass for the whole.
    const terms = [search.value.trim(), ...chosen.map((choice) => choice.value)].filter(Boolean);
    document.getElementById("shown").textContent = terms.length
      ? `Filtered by ${terms.join(", ")}: ${shown} of the ${findings.length} listed.`
      : "";
  }

  // Amounts sort by size and before text, which a finding's two values may also be.
  function compareValues(a, b) {
    const [first, second] = [a, b].map((it) => Number(it.replaceAll(",", "").replace("−", "-")));
    return first - second || isNaN(first) - isNaN(second) || collator.compare(a, b);
  }

  function sortBy(header) {
    const column = header.cellIndex;
    const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const compare = header.classList.contains("number") ? compareValues : collator.compare;
    for (const other of headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    findings.sort((a, b) => direction * compare(a.cells[column], b.cells[column]));
    table.append(...findings.map(({ body }) => body));
  }

  for (const choice of choices) {
    const values = new Set(findings.map(({ cells }) => cells[choice.dataset.column]));
    for (const value of [...values].sort(collator.compare)) choice.add(new Option(value, value));
  }
  for (const header of headers) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    button.addEventListener("click", () => sortBy(header));
    header.append(button);
  }
  filters.addEventListener("input", filter);
  filters.hidden = false;
})();
