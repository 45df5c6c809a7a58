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

export function die(faces, value) {
  const pips = Array.from({ length: 9 }, (_, at) => el(PIPS[value]?.includes(at) ? "i.pip" : "i", {}));
  const attributes = { role: "img", "aria-label": value || "no die yet" };
  return el(`span.die.d${faces}.${value ? "" : "blank"}`, attributes, faces === 6 ? pips : value || "");
}

export function badge({ colour, symbol }) {
  return el(`span.badge.${colour.toLowerCase()}`, { "aria-hidden": true }, SYMBOLS[symbol] + AS_TEXT);
}

export function throwAndTotal({ die: kind, dice, total }) {
  const faces = Number(kind.slice(1));
  return el("section.card.throw", {}, el("div.dice", {}, dice.map((value) => die(faces, value))), el("b", {}, total));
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
  const keys = Array.from({ length: faces }, (_, index) =>
    button(die(faces, index + 1), () => take(index + 1), `slot.${dice.length === 1 && dice[0] === index + 1 ? "chosen" : ""}`, {
      "aria-label": `Enter ${index + 1}`,
      disabled: at < 0 && dice.length > 1,
    }),
  );
  return [dice.length > 1 && el("div.dice", {}, slots), el("div.keys", {}, keys)];
}
