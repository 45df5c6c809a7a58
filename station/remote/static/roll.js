// For spectators: the last throw of a station that is just rolling.
import { el, throwAndTotal } from "./parts.js";

async function show() {
  const response = await fetch("/api/roll");
  const roll = response.ok && (await response.json());
  document.querySelector("main").replaceChildren(roll ? throwAndTotal(roll) : el("h1", {}, "Waiting for a throw"));
}

const stream = new EventSource("/api/stream");
for (const kind of ["hello", "roll", "undo", "over"]) stream.addEventListener(kind, show);
stream.onopen = stream.onerror = ({ type }) => (document.getElementById("offline").hidden = type === "open");
