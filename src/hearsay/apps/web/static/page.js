// The page works without this. It adds the counter, kept drafts, the busy state, and copy and download.
const one = (selector) => document.querySelector(selector);
const fields = () => [...document.querySelectorAll("form textarea, form input")];
const length = () => fields().reduce((sum, field) => sum + [...field.value].length, 0);
const limit = () => Number(one("form").dataset.limit);
const number = (value) => value.toLocaleString("en");
let isBusy = false;

function count() {
  one("output").value = `${number(length())} of ${number(limit())} characters`;
  one("output").classList.toggle("over", length() > limit());
}

// Drafts stay in this browser tab alone. Where storage is refused, they are simply not kept.
function drafts(action) {
  try {
    for (const field of fields()) action(field, `${one("form").getAttribute("action")} ${field.name}`);
  } catch {}
}

function busy(value) {
  isBusy = value;
  one("form").setAttribute("aria-busy", value);
  one("form button").disabled = value;
  one("form button").textContent = value ? "Asking the sources…" : "Check";
}

function tell(message) {
  Object.assign(one("#error"), { textContent: message, hidden: false }).focus();
}

// The answer replaces the page in place, so a reload does not send the check again.
async function send(event) {
  event.preventDefault();
  if (isBusy) return;
  if (length() > limit()) return tell(`The text is longer than this site's limit of ${number(limit())} characters.`);
  const form = one("form");
  drafts((field, key) => sessionStorage.setItem(key, field.value));
  busy(true);
  try {
    const answer = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) });
    const main = new DOMParser().parseFromString(await answer.text(), "text/html").querySelector("main");
    if (!main?.querySelector("form")) throw new Error("not this site's page");
    one("main").replaceWith(main);
    history.replaceState(null, "", form.action);
    start();
    (one("#result") ?? one("#error")).focus();
  } catch {
    tell("The check was stopped, or the site did not answer. Your text is still here.");
  }
  busy(false);
}

function offer(id, action) {
  const button = document.getElementById(id);
  if (!button) return;
  button.hidden = false;
  button.addEventListener("click", () => action(button));
}

async function copy(button) {
  try {
    await navigator.clipboard.writeText(one("#markdown").textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Not copied: take it from below";
    one("#markdown").closest("details").open = true;
  }
}

function download() {
  const file = new Blob([one("#json").textContent], { type: "application/json" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "hearsay.json" }).click();
}

function start() {
  offer("copy", copy);
  offer("download", download);
  const form = one("form");
  if (!form) return;
  if (!length()) drafts((field, key) => (field.value = sessionStorage.getItem(key) ?? ""));
  count();
  one("output").setAttribute("aria-live", "off");
  form.addEventListener("input", () => {
    count();
    drafts((field, key) => sessionStorage.setItem(key, field.value));
  });
  form.addEventListener("submit", send);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
}

start();
