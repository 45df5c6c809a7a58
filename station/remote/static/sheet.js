// The sheets, and putting them right. Each correction is previewed.
import { read } from "./link.js";
import { act, boxes, can, cancel, close, draw, enlarged, entry, hold, pending, place, table, tell } from "./page.js";
import { badge, button, card, choice, die, el, row } from "./parts.js";

const COUNT_IT = { label: "Count it", needs: "both" };

export function sheet() {
  if (pending.turn) return correction();
  const all = [...table.sheets, table.match_sheet].filter(Boolean);
  const shown = all.find(({ title }) => title === place.sheet) ?? table.sheets.at(-1);
  const { title, players, rows, winner } = shown;
  const sheets = all.map((each) => choice(each.title, each === shown, () => ((place.sheet = each.title), draw())));
  const line = ({ label, sum, cells }) => {
    const cell = ({ text, corrected, total, turn, phase, stamp }, at) => {
      const about = { "aria-label": `${players[at]}, ${label}: ${text}${corrected ? ", corrected" : ""}` };
      const path = `turn?${new URLSearchParams({ game: all.indexOf(shown) + 1, player: players[at], turn, phase })}`;
      const score = button([text, corrected && el("sup", {}, "★")], () => open(path, `${players[at]}: ${label}`, stamp), "", about);
      return el("td", {}, turn ? score : text, el("small", {}, total));
    };
    return el(sum ? "tr.sum" : "tr", {}, el("th", {}, label), cells.map(cell));
  };
  const names = players.map((name) => {
    const each = table.players.find((other) => other.name === name);
    return el("th", {}, badge(each), el("bdi", {}, name), each.status === "withdrawn" && el("small", {}, each.absence));
  });
  const scroll = ({ target }) => target.isConnected && (place.across = target.scrollLeft);
  return [
    all.length > 1 && row(sheets),
    winner && el("h2", {}, el("bdi", {}, winner), all.length > 1 ? ` won ${title === "Match" ? "the match" : title.toLowerCase()}` : " won"),
    el("p", {}, title === "Match" ? `${table.aim}.` : `Tap a score to see its throws${can("correct") ? ", or to correct it" : ""}.`),
    el("div.paper.scroll", { on: { scroll } }, el("table", {}, el("tr", {}, el("td", {}), names), rows.map(line))),
    button("Throws that did not count", () => open("uncounted", "Throws that did not count", null), "wide"),
  ];
}

async function open(path, heading, stamp) {
  const asked = pending;
  const moves = await read(path).catch(() => tell("The station did not answer."));
  if (moves && asked === pending) hold({ turn: { moves, stamp, heading } })();
}

function correction() {
  const { turn, move, change, effect } = pending;
  if (change) {
    const yes = button("Yes, correct it", async () => (await act("correct", change)) !== undefined && close(), "main");
    return [enlarged(move.shot), card("Make this correction?", el("p", {}, effect), row(yes, cancel()))];
  }
  const none = !turn.moves.length && el("p", {}, "There are none.");
  return [el("h2", {}, turn.heading), move ? [enlarged(move.shot), whatToDo(move)] : [turn.moves.map(moveCard), none, row(cancel())]];
}

function moveCard(move, at) {
  const what = move.box ? move.label : `roll ${at + 1}`;
  const shown = move.box ? el("p", {}, `Scored in ${move.label}`) : el("div.dice", {}, move.dice.map((value) => el("span.slot", {}, die(table.faces, value))));
  const ways = move.why
    ? [button("Count it", hold({ move, fix: COUNT_IT }))]
    : [
        (move.dice || move.choices.length > 0) && button(`Change ${what}`, hold({ move })),
        move.fixes.length > 0 && button("Other fixes", hold({ move, listing: true }), "", { "aria-label": `Other fixes for ${what}` }),
      ];
  return card("", enlarged(move.shot), shown, move.why && el("p", {}, move.why), can("correct") && row(ways));
}

function whatToDo(move) {
  const { fix, listing, name } = pending;
  const preview = async (more) => {
    const change = { number: move.number, fix: fix?.label, name, ...more };
    const effect = await act("preview", change);
    if (effect && pending.move === move) hold({ change, effect })();
  };
  if (listing && !fix) {
    const begin = (each) => (each.needs ? hold({ fix: each }) : () => preview({ fix: each.label }));
    return card("", move.fixes.map((each) => button([each.label, el("small", {}, each.about)], begin(each), "two-lines")), row(cancel()));
  }
  if (["player", "both"].includes(fix?.needs) && !name) {
    const others = table.players.filter((each) => each.name !== move.player && each.status !== "withdrawn");
    const take = (name) => (fix === COUNT_IT ? hold({ name }) : () => preview({ name }));
    return card("Whose was it?", el("div.choices", {}, others.map(({ name }) => button(name, take(name)))), row(cancel()));
  }
  if (move.box) return [boxes(move.choices, "Put", (box) => preview({ box })), row(cancel())];
  const asks = move.dice.length > 1 ? "Tap the die that is wrong" : "What was it really?";
  const pad = fix
    ? { heading: "What was rolled?", known: fix === COUNT_IT ? move.dice : [], label: "Take" }
    : { heading: asks, known: move.dice, label: "Change to" };
  return entry({ ...pad, counts: move.counts }, (dice) => preview({ dice }), cancel());
}
