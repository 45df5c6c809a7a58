// The phone's line to the station. The code comes after the # of the address that was scanned.
const RETRY_MS = 2000;
const STORED = "table-code";

export class Refusal extends Error {}

function code() {
  if (location.hash) {
    localStorage.setItem(STORED, location.hash.slice(1));
    history.replaceState(null, "", location.pathname);
  }
  return encodeURIComponent(localStorage.getItem(STORED) ?? "");
}

async function call(path, body) {
  const headers = { "X-Table-Code": code(), "Content-Type": "application/json" };
  const response = await fetch(`/api/remote/${path}`, body ? { method: "POST", headers, body } : { headers });
  if (response.ok) return response;
  const { detail } = await response.json();
  throw Object.assign(new Refusal(detail[0].toUpperCase() + detail.slice(1)), { status: response.status });
}

export const read = async (path) => (await call(path)).json();
export const send = async (request) => (await call("table", JSON.stringify(request))).json();

let last = {};
export function picture(name, version) {
  const key = `${name} ${version}`;
  if (last.key !== key) last = { key, image: call(`pictures/${name}`).then(async (r) => createImageBitmap(await r.blob())) };
  return last.image;
}

// Gives `show` the table at each change, or null while the code is refused.
export async function follow(show) {
  const offline = document.getElementById("offline");
  addEventListener("hashchange", () => code() && location.reload());
  for (let version = -1; ; ) {
    try {
      const table = await read(`table?after=${version}`);
      offline.hidden = true;
      version = table.version;
      show(table);
    } catch (error) {
      offline.hidden = [401, 403].includes(error.status);
      if (offline.hidden) return show(null);
      version = -1;
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
    }
  }
}
