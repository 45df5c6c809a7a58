// Says that the page is out of date, and since when.
const notice = document.getElementById("offline");
const PATIENCE_MS = 10000;
let heard = Date.now();

export const isOverdue = () => Date.now() - heard > PATIENCE_MS;

export function hear() {
  heard = Date.now();
  show(false);
}

export function show(outOfDate) {
  notice.querySelector("time").textContent = new Date(heard).toLocaleTimeString();
  notice.hidden = !outOfDate;
}
