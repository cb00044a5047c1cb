// The page works without this. It adds the counter, kept drafts and results, the busy state, and copy and download.
const one = (selector) => document.querySelector(selector);
const fields = () => [...document.querySelectorAll("form textarea, form input, form select")];
const typed = () => fields().filter((field) => field.tagName !== "SELECT");
const length = () => typed().reduce((sum, field) => sum + [...field.value].length, 0);
const limit = () => Number(one("form").dataset.limit);
const number = (value) => value.toLocaleString("en");
let isBusy = false;

function count() {
  one("output").value = `${number(length())} of ${number(limit())} characters`;
  one("output").classList.toggle("over", length() > limit());
}

// What is kept stays in this browser tab alone. Where storage is refused, it is simply not kept.
const keyOf = (name) => `${one("form").getAttribute("action")} ${name}`;

function keep(name, value) {
  try {
    sessionStorage.setItem(keyOf(name), value);
  } catch {}
}

function kept(name) {
  try {
    return sessionStorage.getItem(keyOf(name));
  } catch {
    return null;
  }
}

const keepDrafts = () => fields().forEach((field) => keep(field.name, field.value));

// Text that is newer than the result opens the form, so that it is seen.
function restoreDrafts() {
  for (const field of fields()) {
    const draft = kept(field.name) ?? field.value;
    if (draft !== field.value) one(".ask").open = true;
    field.value = draft;
  }
}

function show(html) {
  const main = new DOMParser().parseFromString(html, "text/html").querySelector("main");
  if (!main?.querySelector("form")) throw new Error("not this site's page");
  one("main").replaceWith(main);
  restoreDrafts();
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
  keepDrafts();
  busy(true);
  try {
    const answer = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) });
    const html = await answer.text();
    show(html);
    keep("#result", one("#result") ? html : "");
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
  count();
  one("output").setAttribute("aria-live", "off");
  form.addEventListener("input", () => {
    count();
    keepDrafts();
  });
  form.addEventListener("submit", send);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
}

const isReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
if (isReturn && !one("#result") && kept("#result")) show(kept("#result"));
else if (!length()) restoreDrafts();
start();
