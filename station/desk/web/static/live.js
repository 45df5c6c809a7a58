// Keeps #live up to date. The page's own address, asked for as an event stream, sends the lines that have changed.
const region = document.getElementById("live");
const offline = document.getElementById("offline");
const PAGE_TURN_MS = 9000;
const RETRY_MS = 3000;
let source, retry, lines;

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
  for (const name of node.getAttributeNames()) if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of wanted.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  morph(node, wanted);
}

function apply({ data }) {
  lines = JSON.parse(data).flatMap((step) => (typeof step === "string" ? step : lines.slice(step[0], step[0] + step[1])));
  const template = document.createElement("template");
  template.innerHTML = lines.join("\n");
  morph(region, template.content);
}

// A browser allows few connections to one server, so a hidden tab gives its stream up.
function connect() {
  source?.close();
  clearTimeout(retry);
  if (document.hidden) return;
  source = new EventSource(location.pathname + location.search);
  source.addEventListener("patch", apply);
  source.onopen = () => ((offline.hidden = true), (lines = []));
  source.onerror = async () => {
    offline.hidden = false;
    if (source.readyState !== EventSource.CLOSED) return;
    retry = setTimeout(connect, RETRY_MS);
    const { status } = await fetch(location.href).catch(() => ({}));
    if ([401, 403, 404].includes(status)) location.reload();
  };
}

// On a hall screen, whatever does not fit is shown a screenful at a time.
function turnPages() {
  for (const pane of document.querySelectorAll("[data-turn-pages]")) {
    const { top, bottom } = pane.getBoundingClientRect();
    const cut = [...pane.querySelectorAll(".table, tr")].find((row) => row.getBoundingClientRect().bottom > bottom + 1);
    pane.scrollTo({ top: cut ? pane.scrollTop + cut.getBoundingClientRect().top - top : 0, behavior: "smooth" });
  }
}

if (region) {
  connect();
  document.addEventListener("visibilitychange", connect);
  setInterval(turnPages, PAGE_TURN_MS);
}
