// The phone's line to the station. The code comes after the # of the address that was scanned.
const PATIENCE_MS = 5000; // the station answers every two seconds, even if nothing has changed
const RETRY_MS = 1000;
const STORED = "table-code";
const offline = document.getElementById("offline");
let scanned = ""; // it is stored only once the station has taken it, so an old link spoils nothing
let waiting = new AbortController(); // cuts short the wait for a change

export class Refusal extends Error {}

async function call(path, { control = new AbortController(), ...more } = {}) {
  const code = encodeURIComponent(scanned || (localStorage.getItem(STORED) ?? ""));
  const headers = { "X-Table-Code": code, "Content-Type": "application/json" };
  setTimeout(() => control.abort(), PATIENCE_MS); // which also ends a reply that stops half way
  const response = await fetch(`/api/remote/${path}`, { headers, signal: control.signal, ...more });
  if (response.ok) return response;
  const { detail } = await response.json();
  throw Object.assign(new Refusal(detail[0].toUpperCase() + detail.slice(1)), { status: response.status });
}

export const read = async (path, options) => (await call(path, options)).json();
export const send = (request) => read("table", { method: "POST", body: JSON.stringify(request) });

let last = {};
export function picture(name, version) {
  const key = `${name} ${version}`;
  if (last.key !== key) last = { key, image: call(`pictures/${name}`).then(async (r) => createImageBitmap(await r.blob())) };
  return last.image;
}

// Gives `show` the table at each change, or null once the code is refused.
export async function follow(show) {
  scanned = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  addEventListener("hashchange", () => location.hash && location.reload());
  document.addEventListener("visibilitychange", () => document.hidden || waiting.abort("woken"));
  for (let version = -1; ; ) {
    try {
      waiting = new AbortController();
      const table = await read(`table?after=${version}&scanned=${Boolean(scanned)}`, { control: waiting });
      if (scanned) localStorage.setItem(STORED, scanned);
      [scanned, version, offline.hidden] = ["", table.version, true];
      show(table);
    } catch (error) {
      version = -1;
      if (error === "woken") continue;
      offline.hidden = [401, 403].includes(error.status);
      if (offline.hidden && !scanned) return show(null);
      if (offline.hidden) scanned = "";
      else await new Promise((wake) => setTimeout(wake, RETRY_MS));
    }
  }
}
