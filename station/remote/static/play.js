// The table of a match: the dice, the question or the choice that is due, and the totals.
import { act, boxes, callout, can, cancel, draw, enlarged, entry, hold, offer, pending, table } from "./page.js";
import { badge, button, card, die, el, faceKeys, row, tableDice } from "./parts.js";

export function play() {
  const named = (deed, label) =>
    el("div.choices", {}, table.players.filter(({ status }) => status !== "withdrawn").map(({ name }) => offer(deed, label(name), "", { name })));
  return [
    callout(),
    table.next_step && el("section.call", {}, table.next_step),
    enlarged(table.shot),
    can("answer") ? question() : turn(),
    row(offer("resume", "Carry on", "main"), offer("next", table.handover ? "Pass the turn" : "Play on", "main"), offer("rematch", "Rematch", "main")),
    can("starts") && !can("answer") && card("Or choose who starts", named("starts", (name) => `${name} starts`)),
    can("attest") && card("Who has checked the sheet?", named("attest", (name) => name)),
    row(offer("undo", `Undo ${table.undo}`), offer("redo", "Redo")),
    scores(),
    table.attested_by && el("p", {}, "Attested by ", el("bdi", {}, table.attested_by)),
    row(offer("went-out", "A die went out"), offer("pause", "Pause"), offer("referee", "Call the referee"), offer("home", "Home")),
  ];
}

function scores() {
  const figures = (game, match) => [el("b", {}, game), table.aim && el("b.of-match", {}, match)];
  const players = table.players.map((each) =>
    el("li", {}, badge(each), el("bdi", {}, each.name), figures(each.status === "withdrawn" ? each.absence : each.total, each.match_total)),
  );
  const heading = table.aim && el("li.heading", {}, figures("Game", "Match"));
  return el("section.card", {}, el("ul.scores", {}, heading, players), table.aim && el("small", {}, `${table.aim}.`));
}

const asSeen = () => table.shot?.seen.filter(({ kept }) => !(kept && table.sets_aside)).map(({ value }) => value);

function question() {
  if (pending.answer !== undefined) {
    return entry({ heading: "What was rolled?", known: asSeen() }, (dice) => act("answer", { number: pending.answer, dice }), cancel());
  }
  const answers = table.answers.map(({ label, kind, shown }, number) => {
    const click = kind === "enter" ? hold({ answer: number }) : () => act("answer", { number });
    const dice = shown.map((value) => die(table.faces, value));
    return button([label, dice], click, number ? "answer" : "answer.main", { "aria-label": [label, ...shown].join(" ") });
  });
  return card("", answers);
}

function turn() {
  if (pending.stopping) {
    const stops = table.stops.map((label, number) => button(label, () => act("stopped", { number }), "wide"));
    return card("The throws after that go to those who follow", stops, row(cancel()));
  }
  if (pending.overrule) return entry({ heading: "Count it after all", known: asSeen() }, (dice) => act("overrule", { dice }), cancel());
  if (pending.wrong) return fixDie(pending.wrong);
  const roll = (heading, ...more) => entry({ heading, known: table.standing }, (dice) => act("roll", { dice }), more);
  if (can("roll") && pending.rolling) return roll(table.standing.length ? "Tap the dice that were rolled again" : "Enter the roll", cancel());
  const padFirst = can("roll") && !table.camera && !table.choices.length && !can("next");
  const hint = async () => (pending.hint = await act("hint")) && draw();
  const wrong = (value, aside) => can("correct") && !(aside && table.sets_aside) && hold({ wrong: value });
  return [
    !table.shot && !(padFirst && !table.lying.thrown.some(Boolean)) && tableDice(table.faces, table.lying, wrong),
    table.at_stake !== null && el("p.stake", {}, el("b", {}, table.at_stake), " this turn"),
    padFirst && roll("Enter the roll"),
    row(
      can("roll") && !padFirst && button(table.camera ? "Enter a roll by hand" : "Roll again", hold({ rolling: true })),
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

// There is no preview, since Undo takes it back.
function fixDie(value) {
  const { number, dice } = table.last_roll;
  const change = (face) => act("correct", { number, dice: dice.map((each, at) => (at === dice.indexOf(value) ? face : each)) });
  return card(`What was the ${value} really?`, faceKeys(table.faces, change, (face) => ({ disabled: face === value })), row(cancel()));
}
