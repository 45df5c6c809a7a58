// The remote: it draws the table that the station sends, and sends back what is tapped.
import { follow, picture, read, Refusal, send } from "./link.js";
import { badge, button, closeUps, dicePad, die, el, throwAndTotal } from "./parts.js";

const SETTLE_MS = 350; // after the table changes, so that a tap meant for the last screen does nothing on this one
const TOLD_MS = 6000;
const main = document.querySelector("main");
const nameField = el("input", { "aria-label": "A new name", placeholder: "A new name", maxlength: 60, autocomplete: "off" });
const nameForm = el("form", { on: { submit: addName } }, nameField, el("button", {}, "Add"));
let table;
let tab = "Play";
let game = 0;
let earlier = null; // the number of the game whose sheet is open, unless that is the latest
let pending = {}; // what has been tapped since the table last changed, and not yet sent
let sending = false;
let toldTimer;

function show(fresh) {
  if (fresh && table && fresh.version <= table.version) return;
  if (fresh?.screen !== table?.screen) tab = "Play";
  if (fresh?.sheets?.length !== table?.sheets?.length) earlier = null;
  [table, pending] = [fresh, stillOpen(fresh)];
  document.getElementById("spoken").textContent = table?.call ? `${table.call.headline}. ${table.call.detail}` : "";
  main.classList.add("settling");
  setTimeout(() => table === fresh && main.classList.remove("settling"), SETTLE_MS);
  draw();
}

// Play goes on while a cell is being corrected. The cell stays open unless it has changed; only its preview is stale.
function stillOpen(fresh) {
  const { turn, move, entry } = pending;
  const cells = (fresh?.sheets ?? []).flatMap(({ rows }) => rows.flatMap((row) => row.cells));
  return turn && cells.some(({ stamp }) => stamp === turn.stamp) ? { turn, move, entry } : {};
}

function draw() {
  const typing = document.activeElement === nameField;
  main.replaceChildren(el("div", {}, table ? SCREENS[table.screen]() : shutOut()));
  if (typing) nameField.focus();
}

const hold = (more) => () => {
  Object.assign(pending, more);
  draw();
};

function tell(words) {
  const told = document.getElementById("told");
  [told.textContent, told.hidden] = [words, false];
  clearTimeout(toldTimer);
  toldTimer = setTimeout(() => (told.hidden = true), TOLD_MS);
}

// Gives what the station said, or undefined if it refused.
async function act(deed, more = {}) {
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

const can = (deed) => table.can.includes(deed);
const offer = (deed, label, kind, more) => can(deed) && button(label, () => act(deed, more), kind);
const card = (heading, ...content) => el("section.card", {}, heading && el("h2", {}, heading), content);
const row = (...content) => el("div.row", {}, content);
const enlarged = (shot) => closeUps(shot, (name) => picture(name, table.version));
const close = () => ((pending = {}), draw());
const cancel = () => button("Cancel", close);
const rules = (pages) => Object.entries(pages).map(([heading, text]) => [el("h3", {}, heading), el("p", {}, text)]);

function shutOut() {
  const watch = el("p", {}, el("a", { href: "/" }, "Watch the sheet"));
  return card("Scan the code", el("p", {}, "To keep the score, scan the code that the station shows under Use a phone."), watch);
}

function callout() {
  const { cue, headline, detail, cheer } = table.call;
  if (table.stopped) return el("section.call.check", {}, el("b", {}, table.stopped));
  return el(`section.call.${cheer ? "cheer" : cue}`, {}, el("b", {}, cheer || headline), el("span", {}, detail));
}

// A pad for dice, with the button that sends them.
function entry(heading, start, label, done, ...more) {
  const entered = (pending.entry ??= { dice: [...start] });
  const whole = entered.dice.every(Boolean);
  const words = whole ? `${label} ${entered.dice.join(" ")}` : label;
  const go = button(words, () => done(entered.dice), "main", { disabled: !whole });
  return card(heading, dicePad(table.faces, entered, draw), row(go, more));
}

const blanks = (known = []) => Array.from({ length: table.count }, (_, at) => known[at] ?? 0);

// Before a game.

async function addName(event) {
  event.preventDefault();
  const name = nameField.value.trim();
  if (name && (await act("seat", { name })) !== undefined) nameField.value = "";
}

function lobby() {
  const person = (deed, verb) => (each) =>
    button([badge(each), el("bdi", {}, each.name)], () => act(deed, { name: each.name }), "person", {
      "aria-label": `${verb} ${each.name}`,
    });
  const games = table.games.map(({ title }, number) =>
    button(title, () => ((game = number), draw()), "", { "aria-pressed": String(number === game) }),
  );
  const { title, rules: pages } = table.games[game];
  return [
    el("h1", {}, "Dice Station"),
    offer("carry-on", "Carry on with the unfinished game", "wide"),
    card("Seated, clockwise", el("div.people", {}, table.seated.map(person("unseat", "Unseat"))), nameForm),
    card("Game", el("div.choices", {}, games), row(offer("start", `Start ${title}`, "main", { number: game }))),
    card("Tap to seat", el("div.people", {}, table.others.map(person("seat", "Seat")))),
    offer("just-roll", "Just roll, with no sheet", "wide"),
    el("details.card", {}, el("summary", {}, `How to play ${title}`), rules(pages)),
  ];
}

// A match.

function match() {
  const due = table.players.find(({ name }) => name === (table.due ?? table.winner));
  const place = el("span", {}, [table.place, table.roll].filter(Boolean).join(" · "));
  const heading = due && [badge(due), el("div", {}, el("h1", {}, el("bdi", {}, due.name), table.winner && " wins"), place)];
  const tabs = Object.keys(TABS).map((name) =>
    button(name, () => ((tab = name), (pending = {}), draw()), "", { "aria-pressed": String(name === tab) }),
  );
  return [due && el(`header.${due.colour.toLowerCase()}`, {}, heading), tab !== "Play" && needed(), TABS[tab](), el("nav", {}, tabs)];
}

// On the other tabs, a call that needs somebody leads back to the table.
function needed() {
  const { cue, headline, detail } = table.call;
  const back = () => ((tab = "Play"), (pending = {}), draw());
  const wanted = !table.stopped && (cue === "check" || cue === "roll_again" || table.handover);
  return wanted && button([el("b", {}, headline), el("span", {}, detail)], back, `call.needed.${cue}`);
}

function play() {
  const players = table.players.map((each) =>
    el("li", {}, badge(each), el("bdi", {}, each.name), el("b", {}, each.status === "withdrawn" ? "left" : each.total)),
  );
  const attest = table.players.filter(({ status }) => status !== "withdrawn").map(({ name }) => offer("attest", name, "", { name }));
  return [
    callout(),
    table.next_step && el("section.call", {}, table.next_step),
    enlarged(table.shot),
    can("answer") ? question() : turn(),
    row(offer("resume", "Carry on", "main"), offer("next", table.handover ? "Pass the turn" : "Play on", "main"), offer("rematch", "Rematch", "main")),
    can("attest") && card("Who has checked the sheet?", el("div.choices", {}, attest)),
    row(offer("undo", `Undo ${table.undo}`), offer("redo", "Redo")),
    el("ul.card.scores", {}, players),
    table.attested_by && el("p", {}, "Attested by ", el("bdi", {}, table.attested_by)),
    row(offer("went-out", "A die went out"), offer("pause", "Pause"), offer("referee", "Call the referee"), offer("home", "Home")),
  ];
}

const asSeen = () => blanks(table.shot?.seen.map(({ value }) => value));

function question() {
  if (pending.answer !== undefined) {
    return entry("What was rolled?", asSeen(), "Count", (dice) => act("answer", { number: pending.answer, dice }), cancel());
  }
  const answers = table.answers.map(({ label, kind }, number) =>
    button(label, kind === "enter" ? hold({ answer: number }) : () => act("answer", { number }), number ? "wide" : "wide.main"),
  );
  return card("", answers);
}

function turn() {
  if (pending.stopping) {
    const stops = table.stops.map((label, number) => button(label, () => act("stopped", { number }), "wide"));
    return card("The throws after that go to those who follow", stops, row(cancel()));
  }
  if (pending.overrule) return entry("Count it after all", asSeen(), "Count", (dice) => act("overrule", { dice }), cancel());
  const padFirst = !table.camera && !table.choices.length && !can("next");
  if (can("roll") && (padFirst || pending.rolling)) {
    const heading = table.standing.length ? "Tap the dice that were rolled again" : `Enter roll ${table.rolls.length + 1}`;
    return entry(heading, blanks(table.standing), "Count", (dice) => act("roll", { dice }), !padFirst && cancel());
  }
  const kept = [...table.kept];
  const last = table.standing.length ? table.standing : table.rolls.flat();
  const dice = last.map((value) => {
    const wasKept = kept.includes(value) && kept.splice(kept.indexOf(value), 1).length > 0;
    return el("span.slot", {}, die(table.faces, value), el("small", {}, wasKept && "kept"));
  });
  const hint = async () => (pending.hint = await act("hint")) && draw();
  return [
    dice.length > 0 && !table.shot && el("div.dice", {}, dice),
    row(
      can("roll") && button(table.camera ? "Enter a roll by hand" : "Roll again", hold({ rolling: true })),
      can("overrule") && button("Overrule the call", hold({ overrule: true })),
      offer("count-offer", "Count it anyway"),
      offer("dismiss", table.backlog ? "Drop the last kept throw" : "There was no throw"),
      can("stopped") && button("Stopped earlier?", hold({ stopping: true })),
      can("hint") && button("Hint", hint),
    ),
    pending.hint && el("section.call.cheer", {}, el("b", {}, pending.hint)),
    can("choose") && boxes(table.choices, "Score", (box) => act("choose", { box })),
  ];
}

// A first tap selects, so that a stray finger fills nothing.
function boxes(choices, verb, done) {
  const chosen = choices.length === 1 ? choices[0] : choices.find(({ box }) => box === pending.box);
  const list = choices.map(({ box, label, points }) =>
    button([label, el("b", {}, points)], hold({ box }), points ? "box" : "box.nothing", { "aria-pressed": String(box === chosen?.box) }),
  );
  const words = choices.length === 1 ? `${chosen.label} ${chosen.points}` : chosen && `${verb} ${chosen.points} in ${chosen.label}`;
  return [choices.length > 1 && el("div.choices.paper", {}, list), chosen && button(words, () => done(chosen.box), "wide.main.pinned")];
}

function sheet() {
  if (pending.turn) return correction();
  const game = earlier ?? table.sheets.length;
  const { players, rows } = table.sheets[game - 1];
  const games = table.sheets.map((_, at) =>
    button(`Game ${at + 1}`, () => ((earlier = at + 1), draw()), "", { "aria-pressed": String(at + 1 === game) }),
  );
  const open = async (player, label, { turn, stamp }) => {
    const asked = pending;
    const moves = await read(`turn?${new URLSearchParams({ game, player, turn })}`).catch((error) => tell(error.message));
    if (moves && asked === pending) hold({ turn: { moves, stamp, heading: `${player}: ${label}` } })();
  };
  const line = ({ label, sum, cells }) => {
    const cell = (each, at) => {
      const { text, corrected, total } = each;
      const about = { "aria-label": `${players[at]}, ${label}: ${text}${corrected ? ", corrected" : ""}` };
      const score = button([text, corrected && el("sup", {}, "★")], () => open(players[at], label, each), "", about);
      return el("td", {}, each.turn ? score : text, el("small", {}, total));
    };
    return el(sum ? "tr.sum" : "tr", {}, el("th", {}, label), cells.map(cell));
  };
  const names = players.map((name) => {
    const each = table.players.find((other) => other.name === name);
    return el("th", {}, badge(each), el("bdi", {}, name), each.status === "withdrawn" && el("small", {}, "left"));
  });
  return [
    games.length > 1 && row(games),
    el("p", {}, can("correct") ? "Tap a score to see its throws, or to correct it." : "Tap a score to see its throws."),
    el("div.paper.scroll", {}, el("table", {}, el("tr", {}, el("td", {}), names), rows.map(line))),
  ];
}

function correction() {
  const { turn: { moves, heading }, move, change, effect } = pending;
  const preview = async (more) => {
    const asked = { number: move.number, ...more };
    const said = await act("preview", asked);
    if (said && pending.move === move) hold({ change: asked, effect: said })();
  };
  if (change) {
    const yes = button("Yes, correct it", async () => (await act("correct", change)) !== undefined && close(), "main");
    return [enlarged(move.shot), card("Make this correction?", el("p", {}, effect), row(yes, cancel()))];
  }
  if (move?.box) return [el("h2", {}, `${heading}. What was meant?`), boxes(move.choices, "Put", (box) => preview({ box })), row(cancel())];
  if (move) {
    const asks = move.dice.length > 1 ? "Tap the die that is wrong" : "What was it really?";
    return [el("h2", {}, heading), enlarged(move.shot), entry(asks, move.dice, "Change to", (dice) => preview({ dice }), cancel())];
  }
  const each = (one, at) => {
    const what = one.box ? one.label : `roll ${at + 1}`;
    const shown = one.box ? el("p", {}, `Scored in ${one.label}`) : el("div.dice", {}, one.dice.map((value) => el("span.slot", {}, die(table.faces, value))));
    return card("", enlarged(one.shot), shown, can("correct") && button(`Change ${what}`, hold({ move: one }), "wide"));
  };
  return [el("h2", {}, heading), moves.map(each), row(cancel())];
}

// With no sheet.

function justRoll() {
  const [last, ...before] = table.rolls;
  const handfuls = table.handfuls.map((label, number) =>
    button(label, () => act("use-dice", { number }), "", { "aria-pressed": String(number === table.handful) }),
  );
  const pad = entry("Enter the dice", blanks(table.guess), "Count", (dice) => act("roll", { dice }), offer("dismiss", "Don't count"));
  return [
    el("h1", {}, "Just roll"),
    callout(),
    enlarged(table.shot),
    last && !table.shot && throwAndTotal(last),
    before.length > 0 && el("p", {}, `Before that: ${before.map(({ total }) => total).join(", ")}`),
    pad,
    el("div.choices.narrow", {}, handfuls),
    row(offer("undo", `Undo the ${last?.total}`), offer("home", "Home")),
  ];
}

const TABS = { Play: play, Sheet: sheet, Rules: () => card(`How to play ${table.title}`, rules(table.rules)) };
const SCREENS = { lobby, match, "just-roll": justRoll, busy: () => card("One moment", el("p", {}, "The station is being set up.")) };
follow(show);
