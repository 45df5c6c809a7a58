// Sends the referee's forms without leaving the page, so that a refusal loses nothing that was typed.
import { forget } from "./drafts.js";
import { element } from "./element.js";

function complain(message) {
  const toast = element("p", { className: "fault toast", role: "alert" });
  toast.textContent = `${message[0].toUpperCase()}${message.slice(1)}.`;
  document.body.append(toast);
}

// Gives the answer that the referee chooses, or nothing.
function ask({ title, lines, answers }) {
  const dialog = element("dialog", { className: "card" });
  const buttons = element("div", { className: "buttons" });
  [...answers, { label: "Cancel" }].forEach(({ label }, index) => {
    const button = element("button", { textContent: label, className: index ? "" : "main", autofocus: index === answers.length });
    button.onclick = () => dialog.close(index);
    buttons.append(button);
  });
  dialog.append(element("h2", { textContent: title }), ...lines.map((line) => element("p", { textContent: line })), buttons);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => (dialog.remove(), resolve(answers[dialog.returnValue]))));
}

async function send(form, body) {
  const headers = { "X-Event": document.querySelector("[data-event]").dataset.event };
  const response = await fetch(form.getAttribute("action"), { method: "POST", body, headers });
  if (response.ok) {
    forget(form);
    return location.assign(response.url);
  }
  if (response.status === 401) {
    return location.assign(`/referee/login?${new URLSearchParams({ next: location.pathname + location.search })}`);
  }
  const { detail, question } = await response.json();
  if (!question) return complain(detail);
  const answer = await ask(question);
  if (!answer) return;
  for (const [name, value] of Object.entries({ ...answer.fields, asked: question.id })) body.set(name, value);
  return send(form, body);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  document.querySelector(".toast")?.remove();
  const [button, body] = [form.querySelector("button"), new FormData(form)];
  button.disabled = true;
  await send(form, body).catch(() => complain("the desk did not answer; try again"));
  button.disabled = false;
});
