// Shows and sounds every call for the referee, whichever page is open.
import { element } from "./element.js";
import { hear, isOverdue, show } from "./offline.js";

const REMIND_MS = 20000;
const ANSWER_MS = 5000;
const list = document.getElementById("calls");
const followsTheDesk = !document.getElementById("live"); // on a live page, its stream does
let audio, shown, sounded = 0, known = [];

function ring() {
  audio ??= new AudioContext();
  if (audio.state !== "running") return void audio.resume(); // a browser allows sound only after a tap
  sounded = Date.now();
  [880, 660, 880].forEach((hertz, index) => {
    const start = audio.currentTime + 0.22 * index;
    const [tone, volume] = [new OscillatorNode(audio, { frequency: hertz }), new GainNode(audio, { gain: 0 })];
    volume.gain.setTargetAtTime(0.4, start, 0.01).setTargetAtTime(0, start + 0.15, 0.02);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.3);
  });
}

function draw(alerts) {
  if (shown === (shown = JSON.stringify(alerts))) return;
  list.replaceChildren(
    ...alerts.map(({ level, headline, detail, link }) => {
      const alert = element("a", { className: `alert ${level}`, href: link });
      alert.append(element("b", { textContent: headline }), element("span", { textContent: detail }));
      return alert;
    }),
  );
}

function announce(calls) {
  const others = calls.filter(({ link }) => link.split("?")[0] !== location.pathname); // than the one being ruled on
  if (others.some(({ link }) => !known.includes(link))) sounded = 0;
  known = others.map(({ link }) => link);
  if (others.length && Date.now() - sounded > REMIND_MS) ring();
  const muted = audio?.state === "running" ? "" : " Tap this page to let calls sound.";
  draw(others.map((call) => ({ ...call, detail: call.detail + muted })));
  document.title = (calls.length ? `(${calls.length}) Referee! ` : "") + document.title.replace(/^\(\d+\) Referee! /, "");
}

async function ask() {
  const request = new AbortController();
  setTimeout(() => request.abort(), ANSWER_MS);
  const response = await fetch("/referee/calls", { signal: request.signal }).catch(() => null);
  const answer = await response?.json().catch(() => null); // the time can run out between the two
  if (followsTheDesk) answer ? hear() : show(isOverdue());
  if (response?.status === 401) {
    const link = `/referee/login?${new URLSearchParams({ next: location.pathname + location.search })}`;
    draw([{ level: "warning", headline: "You are signed out", detail: "Calls do not show until you sign in again.", link }]);
  } else if (answer?.calls) {
    for (const field of document.getElementsByName("csrf")) field.value = answer.csrf;
    announce(answer.calls);
  }
}

for (const kind of ["click", "keydown"]) addEventListener(kind, () => (audio ??= new AudioContext()).resume());
new Worker("/static/ticks.js").onmessage = ask;
ask();
