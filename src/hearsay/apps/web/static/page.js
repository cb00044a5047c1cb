// The page works without this. It adds the counter, the busy state, and copy and download.
const form = document.querySelector("form");
const submit = form.querySelector("button");
const counter = form.querySelector("output");
const limit = Number(form.dataset.limit);

function count() {
  const length = [...new FormData(form).values()].reduce((sum, value) => sum + [...value].length, 0);
  counter.value = `${length.toLocaleString("en")} of ${limit.toLocaleString("en")} characters`;
  counter.classList.toggle("over", length > limit);
}

function busy(isBusy) {
  form.setAttribute("aria-busy", isBusy);
  submit.disabled = isBusy;
  submit.textContent = isBusy ? "Asking the sources…" : "Check";
}

function offer(id, action) {
  const button = document.getElementById(id);
  if (!button) return;
  button.hidden = false;
  button.addEventListener("click", () => action(button));
}

count();
counter.setAttribute("aria-live", "off");
form.addEventListener("input", count);
form.addEventListener("submit", () => busy(true));
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
addEventListener("pageshow", () => busy(false));

if (navigator.clipboard) {
  offer("copy", async (button) => {
    await navigator.clipboard.writeText(document.getElementById("markdown").textContent);
    button.textContent = "Copied";
  });
}
offer("download", () => {
  const file = new Blob([document.getElementById("json").textContent], { type: "application/json" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "hearsay.json" }).click();
});
