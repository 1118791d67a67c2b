"use strict";
document.documentElement.classList.add("scripts");
const byId = (id) => document.getElementById(id);
const body = document.querySelector("#list tbody");
const headings = [...document.querySelectorAll("#list thead th")];
// Letter case and accents do not matter in a search.
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const essays = [...body.rows].map((row) => {
  const article = byId(row.querySelector("a").hash.slice(1));
  const details = [...article.querySelectorAll("h3, .value")].map((part) => part.textContent);
  return { row, article, name: row.cells[0].textContent, details: plain(details.join(" ")), kinds: row.dataset.kinds.split(" ") };
});

function sortBy(heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const names = new Intl.Collator(undefined, { numeric: true });
  const value = (essay) => parseFloat(essay.row.cells[heading.cellIndex]?.dataset.sort);
  const keyed = essays.map((essay) => [value(essay), essay]);
  // Essays without a value come last in both directions.
  keyed.sort(([a, first], [b, second]) =>
    heading.cellIndex === 0 ? direction * names.compare(first.name, second.name) : isNaN(a) - isNaN(b) || direction * (a - b) || 0,
  );
  body.append(...keyed.map(([, essay]) => essay.row));
  byId("essays").append(...keyed.map(([, essay]) => essay.article));
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
}

function filter() {
  const wanted = plain(byId("find").value.trim());
  const kind = byId("show").value;
  let shown = 0;
  for (const { row, article, details, kinds } of essays) {
    const matches = details.includes(wanted) && (!kind || kinds.includes(kind));
    row.hidden = article.hidden = !matches;
    shown += matches;
  }
  byId("shown").textContent = wanted || kind ? `${shown} of ${essays.length} shown` : "";
}

for (const heading of headings) heading.addEventListener("click", () => sortBy(heading));
for (const id of ["find", "show"]) byId(id).addEventListener("input", filter);

document.addEventListener("click", ({ target }) => {
  const link = target.closest("a");
  if (link && byId(link.hash.slice(1)).hidden) {
    byId("find").value = byId("show").value = "";
    filter();
  }
  if (target.matches("button[data-print]")) {
    document.body.dataset.print = target.dataset.print;
    target.closest("article")?.classList.add("chosen");
    print();
  }
});
addEventListener("afterprint", () => {
  delete document.body.dataset.print;
  document.querySelector(".chosen")?.classList.remove("chosen");
});
