// A search box hides the rows of its list that lack any of the words typed. Accents make no difference.
import { element } from "./element.js";

const plain = (text) => text.normalize("NFKD").replace(/[\p{M}'’]/gu, "").toLowerCase();

function filter() {
  for (const box of document.querySelectorAll("[data-searches]")) {
    const words = plain(box.value).split(/\s+/).filter(Boolean);
    const rows = [...document.querySelector(box.dataset.searches).children];
    for (const row of rows) {
      const text = words.length && row.dataset.find ? `${row.dataset.find} ${plain(row.textContent)}` : "";
      row.hidden = !words.every((word) => text.includes(word));
    }
    box.parentNode.querySelector(":scope > .unfound")?.remove();
    if (words.length && rows.every((row) => row.hidden)) {
      box.after(element("p", { className: "unfound", textContent: "Nothing matches that." }));
    }
  }
}

document.addEventListener("input", ({ target }) => target.dataset.searches && filter());
document.addEventListener("keydown", (event) => event.target.dataset.searches && event.key === "Enter" && event.preventDefault());
document.addEventListener("patched", filter);
