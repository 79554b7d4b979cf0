// Adds sorting and filtering to the findings. The page reads whole without it.
"use strict";
(() => {
  const table = document.getElementById("finding-list");
  if (!table) return;
  const NAMES = ["dealer", "table", "player", "hand"];
  const filters = document.getElementById("filters");
  const search = filters.querySelector("input");
  const choices = [...filters.querySelectorAll("select")];
  const headers = [...table.tHead.rows[0].cells];
  const collator = new Intl.Collator("en", { numeric: true });
  const wordsOf = (text) => text.toLowerCase().split(/\s+/).filter(Boolean);
  // An amount is found however it is typed: with a hyphen for its minus, a $, or no commas.
  const bare = (word) => word.replace(/^[(“]+|[.,:;)”]+$|[$]|(?<=\d),(?=\d{3})/g, "").replace("−", "-");
  const isAmount = (word, typed) => /\.\d\d$/.test(word) && Number(word) === Number(typed);
  const findings = [...table.tBodies].map((body) => {
    const texts = [...body.rows[0].cells].map((cell) => cell.textContent.trim());
    const cells = Object.fromEntries(headers.map((header, at) => [header.dataset.name, texts[at]]));
    const names = Object.fromEntries(NAMES.map((name) => [name, wordsOf(cells[name]).join(" ")]));
    const words = wordsOf([...texts, body.querySelector("summary").textContent].join(" "));
    return { body, cells, names, words: words.map(bare) };
  });

  // The most words from the front that make up somebody's whole name in one of these columns.
  function leadingName(words, columns) {
    for (let count = words.length; count > 0; count -= 1) {
      const name = words.slice(0, count).join(" ");
      if (findings.some(({ names }) => columns.some((column) => names[column] === name))) return count;
    }
    return 0;
  }

  // "hand 15" and "dealer D1" look in that column alone. A name, or anything with a digit in it,
  // must match whole, so that D1 finds neither CD1 nor D10. Other words match from their start.
  function* testsFor(words) {
    while (words.length) {
      const [first, ...rest] = words;
      const isLabel = NAMES.includes(first) && (leadingName(rest, [first]) || /\d/.test(rest[0] ?? ""));
      const columns = isLabel ? [words.shift()] : NAMES;
      const count = leadingName(words, columns);
      const term = words.splice(0, count || 1).join(" ");
      if (count || isLabel) yield ({ names }) => columns.some((column) => names[column] === term);
      else if (/\d/.test(term) && !/^f[a-z2-7]{4,}$|^[\d-]{7,}$/.test(term))
        yield (finding) => finding.words.some((word) => word === bare(term) || isAmount(word, bare(term)));
      else yield (finding) => finding.words.some((word) => `-${word}`.includes(`-${bare(term)}`));
    }
  }

  function filter() {
    const chosen = choices.filter((choice) => choice.selectedIndex > 0);
    const tests = [
      ...testsFor(wordsOf(search.value)),
      ...chosen.map((choice) => ({ cells }) => cells[choice.name] === choice.value),
    ];
    for (const finding of findings) finding.body.hidden = !tests.every((test) => test(finding));
    const shown = findings.filter(({ body }) => !body.hidden).length;
    // This line prints, so that a filtered list on paper cannot pass for the whole.
    const terms = [search.value.trim(), ...chosen.map((choice) => choice.value)].filter(Boolean);
    document.getElementById("shown").textContent = terms.length
      ? `Filtered by ${terms.join(", ")}: ${shown} of the ${findings.length} listed.`
      : "";
  }

  // In either direction amounts come before text, which a finding's values may also be.
  function sortBy(header, order) {
    const [name, sign] = [header.dataset.name, order === "ascending" ? 1 : -1];
    const isNumber = header.classList.contains("number");
    const size = (text) => (isNumber ? Number(text.replaceAll(",", "").replace("−", "-")) : NaN);
    for (const other of headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", order);
    findings.sort(({ cells: { [name]: a } }, { cells: { [name]: b } }) =>
      sign * (size(a) - size(b)) || isNaN(size(a)) - isNaN(size(b)) || sign * collator.compare(a, b));
    table.append(...findings.map(({ body }) => body));
  }

  // Browsers refill a form on Back without telling its script, so this keeps the state itself.
  function remember() {
    const sorted = table.querySelector("[aria-sort]");
    const values = [search, ...choices].map((field) => field.value);
    history.replaceState({ values, column: sorted?.cellIndex, order: sorted?.getAttribute("aria-sort") }, "");
  }

  function recall({ values, column, order }) {
    [search, ...choices].forEach((field, at) => { field.value = values[at]; });
    if (order) sortBy(headers[column], order);
    filter();
  }

  for (const choice of choices) {
    const values = new Set(findings.map(({ cells }) => cells[choice.name]).filter(Boolean));
    for (const value of [...values].sort(collator.compare)) choice.add(new Option(value, value));
  }
  for (const header of headers) {
    const button = document.createElement("button");
    const [first, second] = header.dataset.name === "cost" ? ["descending", "ascending"] : ["ascending", "descending"];
    button.append(...header.childNodes);
    button.addEventListener("click", () => {
      sortBy(header, header.getAttribute("aria-sort") === first ? second : first);
      remember();
    });
    header.append(button);
  }
  filters.addEventListener("input", () => { filter(); remember(); });
  addEventListener("hashchange", remember);
  if (history.state) recall(history.state);
  filters.hidden = false;
})();
