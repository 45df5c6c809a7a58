// Keeps what is typed into a form that has `data-draft` in this browser, until the desk has taken it.
import { element } from "./element.js";

const keyOf = (form) => `draft ${location.pathname}${location.search} ${form.dataset.draft}`;
const isTick = (field) => field.type === "checkbox";

// Each field with a name that stays its own, although several may share a `name`.
function fieldsOf(form) {
  const fields = [...form.querySelectorAll("input:enabled:not([type=hidden]), select")];
  const mark = (field) => (isTick(field) ? field.value : fields.filter(({ name }) => name === field.name).indexOf(field));
  return fields.map((field) => [`${field.name} ${mark(field)}`, field]);
}

function keep({ target: { form } }) {
  if (form?.dataset.draft === undefined) return;
  const values = fieldsOf(form).map(([key, field]) => [key, isTick(field) ? field.checked : field.value]);
  localStorage.setItem(keyOf(form), JSON.stringify(Object.fromEntries(values)));
}

export function forget(form) {
  if (form.dataset.draft !== undefined) localStorage.removeItem(keyOf(form));
}

function restore(form) {
  const draft = JSON.parse(localStorage.getItem(keyOf(form)));
  if (!draft) return;
  for (const [key, field] of fieldsOf(form)) if (key in draft) field[isTick(field) ? "checked" : "value"] = draft[key];
  const note = element("p", { className: "done", textContent: "This is what you had typed. " });
  const discard = element("button", { type: "button", className: "slight", textContent: "Start again" });
  discard.onclick = () => (forget(form), form.reset(), note.remove());
  note.append(discard);
  form.before(note);
}

document.addEventListener("input", keep);
document.querySelectorAll("form[data-draft]").forEach(restore);
