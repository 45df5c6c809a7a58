// The remote's state and its one loop: it draws the table that the station sends, and sends back what is tapped.
import { follow, picture, Refusal, send } from "./link.js";
import { button, closeUps, dicePad, el } from "./parts.js";

const SETTLE_MS = 400; // after a tap or a change, so that a tap meant for the last screen does nothing on this one
const TOLD_MS = 6000;
const main = document.querySelector("main");

export let table;
export let pending = {}; // what has been tapped since the table last changed, and not yet sent
export const place = { tab: "Play", sheet: null, across: 0 }; // `sheet` is the title of one other than the latest
let screens, toldTimer, settleTimer;
let sending = false;

export function run(byName) {
  screens = byName;
  main.addEventListener("click", ({ target }) => target.closest(".keys, form") || settle(), { capture: true });
  addEventListener("popstate", () => (Object.keys(pending).length ? close() : goTo("Play")));
  follow(show);
}

function settle() {
  main.classList.add("settling");
  clearTimeout(settleTimer);
  settleTimer = setTimeout(() => main.classList.remove("settling"), SETTLE_MS);
}

function show(fresh) {
  if (fresh && table && fresh.version <= table.version) return;
  if (fresh?.screen !== table?.screen) {
    Object.assign(place, { tab: "Play", across: 0 });
    scrollTo(0, 0);
  }
  if (fresh?.sheets?.length !== table?.sheets?.length) place.sheet = null;
  [table, pending] = [fresh, stillOpen(fresh)];
  document.getElementById("spoken").textContent = table?.call ? `${table.call.headline}. ${table.call.detail}` : "";
  settle();
  draw();
}

// Play goes on while something is being corrected. That stays open unless it has changed; only its preview is stale.
function stillOpen(fresh) {
  const { change, effect, ...open } = pending;
  const cells = (fresh?.sheets ?? []).flatMap(({ rows }) => rows.flatMap((row) => row.cells));
  return open.turn && fresh?.sheets && (open.turn.stamp === null || cells.some(({ stamp }) => stamp === open.turn.stamp)) ? open : {};
}

export function draw() {
  const focused = document.activeElement;
  main.replaceChildren(el("div", {}, screens[table?.screen ?? "shut-out"]()));
  if (focused.matches("input")) focused.focus();
  main.querySelector(".scroll")?.scrollTo(place.across, 0);
  const inside = place.tab !== "Play" || Object.keys(pending).some((key) => key !== "entry");
  if (inside && !history.state) history.pushState("inside", ""); // so that Back goes up a level, and not off the site
}

export const hold = (more) => () => (Object.assign(pending, more), draw());
export const close = () => ((pending = {}), draw());
export const goTo = (tab) => ((place.tab = tab), close(), scrollTo(0, 0));

export function tell(words) {
  const told = document.getElementById("told");
  [told.textContent, told.hidden] = [words, false];
  clearTimeout(toldTimer);
  toldTimer = setTimeout(() => (told.hidden = true), TOLD_MS);
}

// Gives what the station said, or undefined if it refused.
export async function act(deed, more = {}) {
  if (sending) return;
  sending = true;
  try {
    const { said, table: fresh } = await send({ version: table.version, do: deed, ...more });
    document.getElementById("told").hidden = true;
    show(fresh);
    return said;
  } catch (error) {
    tell(error instanceof Refusal ? `${error.message}.` : "The station did not answer. See whether it was done.");
  } finally {
    sending = false;
  }
}

export const can = (deed) => table.can.includes(deed);
export const offer = (deed, label, kind, more) => can(deed) && button(label, () => act(deed, more), kind);
export const enlarged = (shot) => closeUps(shot, (name) => picture(name, table.version));
export const cancel = () => button("Cancel", close);

export function callout() {
  const { cue, headline, detail, cheer, setback } = table.call;
  if (table.stopped) return el("section.call.check", {}, el("b", {}, table.stopped));
  return el(`section.call.${cheer ? "cheer" : setback ? "setback" : cue}`, {}, el("b", {}, cheer || headline), el("span", {}, detail));
}

// A pad for dice, with the button that sends them. With several `counts`, the number of dice can be chosen.
export function entry({ heading, known = [], counts = table.counts, label = "Count" }, done, ...more) {
  const blanks = (count) => ({ dice: Array.from({ length: count }, (_, at) => known[at] ?? 0) });
  const { dice } = (pending.entry ??= blanks(counts.includes(known.length) ? known.length : counts[0]));
  const numbers = counts.map((count) =>
    button(count === 1 ? "1 die" : `${count} dice`, hold({ entry: blanks(count) }), "", { "aria-pressed": String(count === dice.length) }),
  );
  const whole = dice.every(Boolean);
  const go = button(whole ? `${label} ${dice.join(" ")}` : label, () => done(dice), "main", { disabled: !whole });
  const pad = dicePad(table.faces, pending.entry, draw);
  return el("section.card", {}, el("h2", {}, heading), counts.length > 1 && el("div.row", {}, numbers), pad, el("div.row", {}, go, more));
}

// A first tap selects, so that a stray finger fills nothing.
export function boxes(choices, verb, done) {
  const chosen = choices.length === 1 ? choices[0] : choices.find(({ box }) => box === pending.box);
  const list = choices.map(({ box, label, points }) =>
    button([label, el("b", {}, points)], hold({ box }), points ? "box" : "box.nothing", { "aria-pressed": String(box === chosen?.box) }),
  );
  const words = choices.length === 1 ? `${chosen.label} ${chosen.points}` : chosen && `${verb} ${chosen.points} in ${chosen.label}`;
  return [choices.length > 1 && el("div.choices.paper", {}, list), chosen && button(words, () => done(chosen.box), "wide.main.pinned")];
}

// The field is free at once for the next name. They are sent one by one, and one that is refused comes back.
export function nameForm(deed) {
  const field = el("input", { "aria-label": "A new name", placeholder: "A new name", maxlength: 60, autocomplete: "off" });
  let sent = Promise.resolve();
  function submit(event) {
    event.preventDefault();
    const name = field.value.trim();
    field.value = "";
    if (name) sent = sent.then(async () => (await act(deed, { name })) === undefined && (field.value ||= name));
  }
  return el("form", { on: { submit } }, field, el("button", {}, "Add"));
}
