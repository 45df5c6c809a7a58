// What the phone's pages are made of. Text only ever goes in as text.
const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };
const SYMBOLS = { heart: "♥", square: "■", triangle: "▲", star: "★", diamond: "◆", disc: "●", plus: "✚", hexagon: "⬢" };
const AS_TEXT = "\ufe0e"; // not as an emoji

export function el(tag, { on = {}, ...attributes }, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) if (value !== false) node.setAttribute(key, value);
  for (const [event, handler] of Object.entries(on)) node.addEventListener(event, handler);
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export function button(label, click, kind = "", attributes = {}) {
  return el(`button.${kind}`, { type: "button", on: { click }, ...attributes }, label);
}

export const choice = (label, chosen, click) => button(label, click, "", { "aria-pressed": String(chosen) });
export const card = (heading, ...content) => el("section.card", {}, heading && el("h2", {}, heading), content);
export const row = (...content) => el("div.row", {}, content);
export const rules = (pages) => Object.entries(pages).map(([heading, text]) => [el("h3", {}, heading), el("p", {}, text)]);

export function die(faces, value) {
  const pips = Array.from({ length: 9 }, (_, at) => el(PIPS[value]?.includes(at) ? "i.pip" : "i", {}));
  const attributes = { role: "img", "aria-label": value || "no die yet" };
  return el(`span.die.d${faces}.${value ? "" : "blank"}`, attributes, faces === 6 ? pips : value || "");
}

export function badge({ colour, symbol }) {
  return el(`span.badge.${colour.toLowerCase()}`, { "aria-hidden": true }, SYMBOLS[symbol] + AS_TEXT);
}

// Those aside go on a tray. `onTap` may give a die something to do.
export function tableDice(faces, { thrown, aside, aside_label = "KEPT", scoring = [], earlier }, onTap = () => null) {
  const left = [...scoring];
  const slot = (isAside) => (value) => {
    const scores = !isAside && left.includes(value) && left.splice(left.indexOf(value), 1);
    const [kind, click] = [scores ? "slot.scoring" : "slot", value && onTap(value, isAside)];
    return click ? button(die(faces, value), click, kind, { "aria-label": `Fix the ${value}` }) : el(`span.${kind}`, {}, die(faces, value));
  };
  const dice = (values, isAside) => el("div.dice", {}, [...values].sort((a, b) => a - b).map(slot(isAside)));
  if (earlier) return el("section.earlier", {}, el("small", {}, "Last roll: ", el("bdi", {}, earlier)), dice(thrown, false));
  const tray = aside.length > 0 && el("div.tray", {}, dice(aside, true), el("b", {}, aside_label));
  return el("section.lying", {}, tray, dice(thrown, false));
}

export function throwAndTotal({ die: kind, dice, kept, total }) {
  const thrown = [...dice];
  for (const value of kept) thrown.splice(thrown.indexOf(value), 1);
  return el("section.card.throw", {}, tableDice(Number(kind.slice(1)), { thrown, aside: kept }), el("b", {}, total));
}

// Each die of a picture, enlarged. `load` gives the picture by its name.
export function closeUps(shot, load) {
  if (!shot?.picture) return null;
  const seen = shot.seen.filter(({ size }) => size);
  const canvases = (seen.length ? seen : [{}]).map(({ status }) =>
    el(`canvas.${status ?? "whole"}`, { width: 240, height: 240, role: "img", "aria-label": "The camera's picture" }),
  );
  const caption = ({ status, value } = {}) => ({ ok: value, unsure: `${value || ""}?` })[status] ?? (status && "✕");
  const strip = el("div.close-ups", {}, canvases.map((canvas, at) => el("figure", {}, canvas, el("figcaption", {}, caption(seen[at])))));
  const draw = (picture) =>
    canvases.forEach((canvas, at) => {
      const { x, y, size } = seen[at] ?? {};
      if (!size) [canvas.width, canvas.height] = [picture.width, picture.height];
      const from = size ? [x - size, y - size, 2 * size, 2 * size] : [0, 0, picture.width, picture.height];
      canvas.getContext("2d").drawImage(picture, ...from, 0, 0, canvas.width, canvas.height);
    });
  load(shot.picture).then(draw, () => strip.remove());
  return strip;
}

// Dice are entered by tapping faces. `entry.dice` holds a 0 for each that is still to come.
export function dicePad(faces, entry, redraw) {
  const { dice } = entry;
  const at = entry.at ?? dice.indexOf(0);
  const take = (face) => {
    dice[at < 0 ? dice.length - 1 : at] = face;
    entry.at = null;
    redraw();
  };
  const pick = (index) => {
    if (dice[index]) dice[index] = 0;
    entry.at = dice.indexOf(0) === index ? null : index;
    redraw();
  };
  const slots = dice.map((value, index) =>
    button(die(faces, value), () => pick(index), `slot.${index === at ? "chosen" : ""}`, {
      "aria-label": `Die ${index + 1}: ${value || "to be entered"}`,
    }),
  );
  const state = (face) => ({ disabled: at < 0 && dice.length > 1, "aria-pressed": dice.length === 1 && String(dice[0] === face) });
  return [dice.length > 1 && el("div.dice", {}, slots), faceKeys(faces, take, state)];
}

// A key for each face. `state` gives a key's further attributes.
export function faceKeys(faces, take, state) {
  const key = (face) => button(die(faces, face), () => take(face), "slot", { "aria-label": `Enter ${face}`, ...state(face) });
  return el("div.keys", {}, Array.from({ length: faces }, (_, index) => key(index + 1)));
}
