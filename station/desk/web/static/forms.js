// Sends the referee's forms without leaving the page, so that a refusal loses nothing that was typed.
function complain(message) {
  document.querySelector(".toast")?.remove();
  const toast = Object.assign(document.createElement("p"), { className: "fault toast", role: "alert" });
  toast.textContent = `${message[0].toUpperCase()}${message.slice(1)}.`;
  toast.onclick = () => toast.remove();
  document.body.append(toast);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (form.dataset.ask && !confirm(form.dataset.ask)) return;
  const button = form.querySelector("button");
  button.disabled = true;
  try {
    const response = await fetch(form.getAttribute("action"), { method: "POST", body: new FormData(form) });
    if (response.ok) location.assign(response.url);
    else complain((await response.json()).detail);
  } catch {
    complain("the desk did not answer; try again");
  }
  button.disabled = false;
});
