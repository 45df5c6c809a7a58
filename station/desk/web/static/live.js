// Keeps the title, #top and #live up to date. The page's own address, asked for as an event stream, sends the lines
// that have changed, and a beat when none have.
import { hear, isOverdue, show } from "./offline.js";

const RETRY_MS = 3000;
const ANSWER_MS = 10000;
let source, retry, lines, asked;
let title = document.title;

// Changes only what differs, so that scrolling, focus and half-typed text survive.
function morph(old, fresh) {
  let node = old.firstChild;
  for (const wanted of [...fresh.childNodes]) {
    const kept = wanted.id ? [...old.children].find((child) => child.id === wanted.id) : !node?.id && node;
    if (!kept || kept.nodeName !== wanted.nodeName) {
      old.insertBefore(wanted, node);
      continue;
    }
    while (node && node !== kept) {
      const next = node.nextSibling;
      node.remove();
      node = next;
    }
    if (!node) {
      old.append(wanted);
      continue;
    }
    if (!kept.isEqualNode(wanted)) update(kept, wanted);
    node = node.nextSibling;
  }
  while (node?.nextSibling) node.nextSibling.remove();
  node?.remove();
}

function update(node, wanted) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = wanted.nodeValue;
    return;
  }
  if (node.hasAttribute("data-own")) return; // another script fills it
  for (const name of node.getAttributeNames()) if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of wanted.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  morph(node, wanted);
}

function apply({ data }) {
  lines = JSON.parse(data).flatMap((step) => (typeof step === "string" ? step : lines.slice(step[0], step[0] + step[1])));
  const page = new DOMParser().parseFromString(lines.join("\n"), "text/html");
  for (const region of document.querySelectorAll("#top, #live")) morph(region, page.getElementById(region.id));
  if (page.title !== title) document.title = title = page.title;
  document.dispatchEvent(new Event("patched"));
  hear();
}

// A browser allows few connections to one server, so a hidden tab gives its stream up.
function connect() {
  source?.close();
  clearTimeout(retry);
  asked = Date.now();
  if (document.hidden) return;
  source = new EventSource(location.pathname + location.search);
  source.addEventListener("patch", apply);
  source.addEventListener("beat", () => lines.length && hear());
  source.onopen = () => (lines = []);
  source.onerror = async () => {
    show(true);
    if (source.readyState !== EventSource.CLOSED) return;
    retry = setTimeout(connect, RETRY_MS);
    const { status } = await fetch(location.href).catch(() => ({}));
    if ([401, 403, 404].includes(status)) location.reload();
  };
}

// A desk that hangs, or a network that drops, leaves the stream open and silent.
function watch() {
  if (document.hidden || !isOverdue()) return;
  show(true);
  if (Date.now() - asked > ANSWER_MS) connect();
}

if (document.getElementById("live")) {
  connect();
  document.addEventListener("visibilitychange", connect);
  setInterval(watch, 1000);
}
