// Dice with no sheet.
import { act, callout, enlarged, entry, offer, table } from "./page.js";
import { card, choice, el, row, throwAndTotal } from "./parts.js";

export function justRoll() {
  const [last, ...before] = table.rolls;
  const handfuls = table.handfuls.map((label, number) => choice(label, number === table.handful, () => act("use-dice", { number })));
  return [
    el("h1", {}, "Just roll"),
    callout(),
    enlarged(table.shot),
    last && !table.shot && throwAndTotal(last),
    before.length > 0 && el("p", {}, `Before that: ${before.map(({ total }) => total).join(", ")}`),
    entry({ heading: "Enter the dice", known: table.guess }, (dice) => act("roll", { dice }), offer("dismiss", "Don't count")),
    el("div.choices.narrow", {}, handfuls),
    row(offer("undo", `Undo the ${last?.total}`), offer("home", "Home")),
    chart(table.chart),
  ];
}

function chart(bars) {
  const most = Math.max(1, ...bars.flatMap(({ thrown, fair }) => [thrown, fair]));
  const every = Math.ceil(bars.length / 16);
  const columns = bars.map(({ total, thrown, fair }, at) => {
    const about = { role: "img", "aria-label": `${total}: ${thrown} thrown, ${fair.toFixed(1)} with fair dice` };
    const column = el("div", about, el("i.thrown", {}), el("i.fair", {}), el("small", {}, at % every === 0 && total));
    column.style.setProperty("--thrown", thrown / most);
    column.style.setProperty("--fair", fair / most);
    return column;
  });
  return card("Totals, against fair dice in gold", el("div.chart", {}, columns));
}
