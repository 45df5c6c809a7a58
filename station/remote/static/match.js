// A match: whose turn it is, over a tab each for the table, the sheet, the players and the rules.
import { act, can, cancel, goTo, hold, nameForm, offer, pending, place, table } from "./page.js";
import { badge, button, card, choice, el, row, rules } from "./parts.js";
import { play } from "./play.js";
import { sheet } from "./sheet.js";

const TABS = { Play: play, Sheet: sheet, Players: players, Rules: () => card(`How to play ${table.title}`, rules(table.rules)) };
const newcomer = nameForm("join");

export function match() {
  const tabs = Object.keys(TABS).map((name) => choice(name, name === place.tab, () => goTo(name)));
  return [heading(), place.tab !== "Play" && needed(), TABS[place.tab](), el("nav", {}, tabs)];
}

function heading() {
  const due = table.players.find(({ name }) => name === (table.due ?? table.winner));
  if (!due) return null;
  const news = table.winner ? (table.aim ? " wins the match" : " wins") : table.handover && " is next";
  const words = el("div", {}, el("h1", {}, el("bdi", {}, due.name), news), el("span", {}, table.place));
  const { numbers, lit, words: rolled } = table.lamps || {};
  const lamps = numbers?.map((number) => (number <= lit ? el("i.lit", {}, number) : el("i", {})));
  return el(`header.${due.colour.toLowerCase()}`, {}, badge(due), words, lamps && el("span.lamps", { role: "img", "aria-label": rolled }, lamps));
}

// On the other tabs, a call that needs somebody leads back to the table.
function needed() {
  const { cue, headline, detail } = table.call;
  const wanted = !table.stopped && (cue === "check" || cue === "roll_again" || table.handover);
  return wanted && button([el("b", {}, headline), el("span", {}, detail)], () => goTo("Play"), `call.needed.${cue}`);
}

function players() {
  if (pending.sure) {
    const { asks, about, deed, name } = pending.sure;
    return card(asks, el("p", {}, about), row(cancel(), offer(deed, "Yes", "", { name })));
  }
  const sure = (label, sure) => can(sure.deed) && button(label, hold({ sure }));
  const each = (player) => {
    const { name, status, absence } = player;
    const leaves = { deed: "withdraw", name, asks: `Is ${name} leaving?`, about: "Whoever leaves keeps their rolls, but cannot win." };
    const change = status === "playing" ? offer("step-out", "Step out", "", { name }) : offer("come-back", "Come back", "", { name });
    const who = el("div.person", {}, badge(player), el("bdi", {}, name), el("small", {}, absence));
    return el("section.card", { "aria-label": name }, who, row(change, status !== "withdrawn" && sure("Leave", leaves)));
  };
  const others = table.others.map((name) => button(name, () => act("join", { name })));
  const giveUp = { deed: "give-up", asks: "Give up this game?", about: "It stays in the history, unfinished." };
  return [
    table.players.map(each),
    can("join") && card("Somebody joins", newcomer, el("div.people", {}, others)),
    row(sure("Give up this game", giveUp)),
  ];
}
