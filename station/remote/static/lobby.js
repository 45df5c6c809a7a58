// Before a game: who plays, and what.
import { act, can, nameForm, offer, table } from "./page.js";
import { badge, button, card, choice, el, row, rules } from "./parts.js";

const newName = nameForm("seat");

export function lobby() {
  const person = (deed, verb) => (each) =>
    button([badge(each), el("bdi", {}, each.name)], () => act(deed, { name: each.name }), "person", {
      "aria-label": `${verb} ${each.name}`,
    });
  const title = table.games[table.game];
  const games = table.games.map((label, number) => choice(label, number === table.game, () => act("use-game", { number })));
  const ruleChoice = ({ name, label, on }) => choice(label, on, () => act("use-rules", { name }));
  const starters = ["", ...table.seated.map(({ name }) => name)].map((name) =>
    choice(name ? `${name} starts` : "Roll-off", name === table.starter, () => act("starts", { name })),
  );
  return [
    el("h1", {}, "Dice Station"),
    offer("carry-on", ["Carry on", el("small", {}, table.unfinished)], "wide.two-lines"),
    card("Seated, clockwise", el("div.people", {}, table.seated.map(person("unseat", "Unseat"))), newName),
    card("Game", el("div.choices", {}, games), row(offer("start", `Start ${title}`, "main", { number: table.game }))),
    card("Tap to seat", el("div.people", {}, table.others.map(person("seat", "Seat")))),
    can("use-rules") && card("House rules", row(table.rule_sets.map(ruleChoice)), el("div.choices", {}, table.house_rules.map(ruleChoice))),
    can("starts") && card("Who starts", el("div.choices", {}, starters)),
    offer("just-roll", "Just roll, with no sheet", "wide"),
    el("details.card", {}, el("summary", {}, `How to play ${title}`), rules(table.rules)),
  ];
}
