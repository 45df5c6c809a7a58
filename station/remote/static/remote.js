// The remote's screens, by the names that the station gives them.
import { justRoll } from "./just_roll.js";
import { lobby } from "./lobby.js";
import { match } from "./match.js";
import { run } from "./page.js";
import { card, el } from "./parts.js";

function shutOut() {
  const watch = el("p", {}, el("a", { href: "/" }, "Watch the sheet"));
  return card("Scan the code", el("p", {}, "To keep the score, scan the code that the station shows under Use a phone."), watch);
}

const busy = () => card("One moment", el("p", {}, "The station is being set up."));

run({ lobby, match, "just-roll": justRoll, busy, "shut-out": shutOut });
