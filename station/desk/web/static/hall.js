// Shows the hall screen's tables and standings a page at a time, by whole cards and rows.
// Its rules are in a style sheet of its own, which a patch of the page leaves alone.
const PAGE_TURN_MS = 9000;
const SCALES = [1, 0.93, 0.86, 0.8, 0.72, 0.64, 0.56, 0.48, 0.4];
const rules = new CSSStyleSheet();
const panes = [
  { id: "tables", list: "#cards", page: 0 },
  { id: "standings", list: "#lines", page: 0 },
];
let scale = 1;
document.adoptedStyleSheets = [rules];

const boxes = (list) => [...document.querySelector(list).children].map((item) => item.getBoundingClientRect());

function room({ id, list }) {
  const frame = document.querySelector(`#${id} .window`);
  const bottom = frame.getBoundingClientRect().bottom - parseFloat(getComputedStyle(frame).paddingBottom);
  return bottom - document.querySelector(list).getBoundingClientRect().top;
}

// Where each page starts. Cards side by side have one top, and so stay together.
function pageStarts(pane) {
  const [items, height, starts] = [boxes(pane.list), room(pane), [0]];
  items.forEach((item, index) => {
    const { top } = items[starts.at(-1)];
    if (item.top > top && item.bottom - top > height) starts.push(items.findIndex((other) => other.top === item.top));
  });
  return starts;
}

const tallestCard = () => Math.max(...boxes("#cards").map((card) => card.height));

function fitsAt(size, height) {
  rules.replaceSync(`#cards { --scale: ${(scale = size)} }`);
  return tallestCard() <= height;
}

// Makes the type a little smaller if two rows of cards then fit, and otherwise as small as it takes for one.
function fitCards() {
  const [height, rows] = [room(panes[0]), new Set(boxes("#cards").map((card) => card.top)).size];
  const gap = parseFloat(getComputedStyle(document.querySelector("#cards")).rowGap);
  if (rows > 1 && SCALES.slice(0, 4).some((size) => fitsAt(size, (height - gap) / 2))) return;
  SCALES.some((size) => fitsAt(size, height));
}

// A roll changes the size of the type only if it must.
function layOut(event) {
  if (!document.querySelector("#cards")) return;
  if (!fitsAt(scale, room(panes[0])) || event?.type !== "patched") fitCards();
  for (const [pane, starts] of panes.map((each) => [each, pageStarts(each)])) {
    if (pane.page >= starts.length) pane.page = 0;
    const [from, to] = [starts[pane.page], starts[pane.page + 1] ?? 9999];
    rules.insertRule(`${pane.list} > :is(:nth-child(-n + ${from}), :nth-child(n + ${to + 1})) { display: none }`);
    document.querySelector(`#${pane.id} .page`).textContent = starts.length > 1 ? `page ${pane.page + 1} of ${starts.length}` : "";
  }
}

function turnPages() {
  for (const pane of panes) pane.page += 1;
  layOut();
}

layOut();
document.fonts.addEventListener("loadingdone", layOut);
document.addEventListener("patched", layOut);
new ResizeObserver(layOut).observe(document.querySelector("main"));
setInterval(turnPages, PAGE_TURN_MS);
