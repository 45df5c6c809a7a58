// Posts the camera's pictures to the station, one at a time, and starts again after any fault.
import { Lens } from "./lens.js";

const PATIENCE_MS = 2000;
const RETRY_MS = 300;
const FRESH_MS = 250;
const [state, notes] = ["state", "notes"].map((id) => document.getElementById(id));
const lens = new Lens(document.querySelector("video"));
const pause = (ms) => new Promise((done) => setTimeout(done, ms));
const sender = ownName();
let awake = null;

class Refusal extends Error {}

// By this the station tells a page that was reloaded from a second phone.
function ownName() {
  try {
    return (localStorage.sender ??= crypto.randomUUID());
  } catch {
    return crypto.randomUUID();
  }
}

function show(words, good = false) {
  if (state.textContent !== words) state.textContent = words;
  state.classList.toggle("good", good);
}

async function post(picture) {
  const headers = { "X-Camera-Code": location.hash.slice(1), "X-Sender": sender, "X-Angle": picture?.angle ?? 0 };
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const answer = await fetch("frame", { method: "POST", headers, body: picture?.jpeg, signal }).catch(() => {
    throw new Error("The station cannot be reached. Trying again… If it was restarted, scan its new code.");
  });
  if (!answer.ok) throw new (answer.status === 403 ? Refusal : Error)(await answer.text());
  return answer.json();
}

// A browser lets go of this lock whenever the page is hidden.
async function stayAwake() {
  if (!awake || awake.released) awake = await navigator.wakeLock?.request("screen").catch(() => null);
}

function follow(wishes) {
  show(wishes.turned ? "The phone has been turned. Turn it back." : "The station can see", !wishes.turned);
  lens.keep(wishes.fixed);
  const sleepy = awake && !awake.released ? "" : "Tap here, or switch auto-lock off, to keep this phone awake.";
  const words = `${lens.note} ${sleepy}`;
  if (notes.textContent !== words) notes.textContent = words;
}

// The next picture is made while the last is on its way.
async function send() {
  let wishes = await post();
  await lens.open();
  await stayAwake();
  let due = performance.now();
  let picture = await lens.picture();
  while (true) {
    due = Math.max(due + 1000 / wishes.fps, performance.now() - 1000 / wishes.fps);
    const next = pause(due - performance.now()).then(() => lens.picture());
    [wishes, picture] = await Promise.all([post(picture), next]);
    if (Date.now() - picture.at > FRESH_MS) picture = await lens.picture();
    follow(wishes);
  }
}

addEventListener("hashchange", () => location.reload());
addEventListener("click", stayAwake);
addEventListener("visibilitychange", stayAwake);
while (true) {
  try {
    await send();
  } catch (fault) {
    show(fault.message);
    if (fault instanceof Refusal) break;
    await pause(fault.waitMs ?? RETRY_MS);
  }
}
lens.close();
awake?.release();
