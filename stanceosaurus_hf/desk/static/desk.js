// Every page works without this, which adds keys, live progress, and a guard against answers that nobody meant.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const announce = words => { document.getElementById("status").textContent = words ?? ""; };

async function fetchPage(address) {
  const response = await fetch(address, { redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  return new DOMParser().parseFromString(await response.text(), "text/html").body;
}

// Only the parts that are marked, and never the one that has the focus.
function takeChanges(root, fresh) {
  const parts = all("[data-changes]", fresh);
  all("[data-changes]", root).forEach((part, place) => part.contains(document.activeElement) || part.replaceWith(parts[place]));
}

// The second half of a double click, or a key that is held down, must not answer a post that was never seen.
const SECONDS_TO_SEE_A_POST = 0.4;
let isSending = false, shownAt = Infinity;
addEventListener("click", event => {
  if (event.detail > 1 && event.target.closest("form button")) event.preventDefault();
}, true);
addEventListener("submit", event => {
  if ((event.submitter?.getAttribute("formmethod") ?? event.target.method) !== "post") return;
  if (isSending || performance.now() < shownAt) event.preventDefault();
  else isSending = true;
}, true);
addEventListener("pageshow", () => { isSending = false; });
addEventListener("focus", () => { isSending = false; });

function holdAnswers() {
  const answers = all("form.answer fieldset, .answering fieldset");
  for (const each of answers) each.disabled = true;
  setTimeout(() => { for (const each of answers) each.disabled = false; }, 1000 * SECONDS_TO_SEE_A_POST);
  shownAt = performance.now();
}

addEventListener("keydown", event => {
  const { key, target } = event, menu = target.closest(".menu");
  if (key === "Escape" && menu) {
    menu.open = false;
    return menu.querySelector("summary").focus();
  }
  if (target.name === "note" && (key === "Escape" || key === "Enter")) return target.form.focus();
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.closest("input, textarea, select, .menu[open]")) return;
  const control = document.querySelector(`[aria-keyshortcuts~="${CSS.escape(key)}" i]`);
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) control.focus();
  else control.click();
});

function followWork(work) {
  const states = root => all(".job", root).map(job => job.id + job.dataset.state).join();
  // After a refused form, the address is not one that can be fetched again.
  const here = work.dataset.here;
  // A reload would lose what was typed, or a keyboard's place.
  let isInUse = false;
  addEventListener("input", () => { isInUse = true; });
  addEventListener("keydown", event => { isInUse ||= event.key === "Tab"; });

  function goOn() {
    for (const form of all("form", work)) {
      if (!form.elements.next) form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "next", value: here }));
    }
    if (work.querySelector("[data-active]")) setTimeout(refresh, 1000);
  }

  async function refresh() {
    const fresh = await fetchPage(work.dataset.source).catch(() => null);
    if (!fresh) return setTimeout(refresh, 3000);  // the desk may be restarting
    const hasEnded = all("[data-active]", work).some(job => !fresh.querySelector(`#${job.id}[data-active]`));
    if (hasEnded && "reloads" in work.dataset && !isInUse && !isSending) return location.replace(here);
    if (hasEnded) document.getElementById("outdated").hidden = false;
    if (states(fresh) === states(work)) takeChanges(work, fresh);
    else {
      const hadFocus = work.contains(document.activeElement);
      work.replaceChildren(...fresh.children);
      if (hadFocus) work.focus();
      announce(work.querySelector("[data-outcome]")?.textContent);
    }
    goOn();
  }
  goOn();
}

function takeFiles(input) {
  const { megabytes, most } = input.dataset, zone = input.closest("label");
  for (const name of ["dragenter", "dragleave", "drop"]) {
    input.addEventListener(name, () => zone.classList.toggle("over", name === "dragenter"));
  }
  input.addEventListener("change", () => {
    const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
    const isTooMuch = bytes > megabytes * 2 ** 20 || input.files.length > most;
    input.setCustomValidity(isTooMuch ? `Choose at most ${most} files, of ${megabytes} MB in all.` : "");
    if (!input.reportValidity()) return;
    announce(zone.querySelector("b").textContent = "Uploading…");
    input.form.submit();
  });
}

function offerCopying(button) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copies).innerText);
    announce(button.textContent = "Copied");
  });
}

// In place, since each arrow key in a closed list is a change.
function previewOnChange(form) {
  let latest;
  form.addEventListener("change", async () => {
    const address = latest = `${form.action}?${new URLSearchParams(new FormData(form))}`;
    const fresh = await fetchPage(address).catch(() => location.replace(address));
    if (!fresh || address !== latest) return;
    takeChanges(document.getElementById("preview"), fresh.querySelector("#preview"));
    history.replaceState(null, "", address);
    announce(document.querySelector("#preview .lead")?.textContent);
  });
}

addEventListener("DOMContentLoaded", () => {
  holdAnswers();
  all("#work").forEach(followWork);
  all(".drop input").forEach(takeFiles);
  all("[data-copies]").forEach(offerCopying);
  all("[data-previews]").forEach(previewOnChange);
  if (matchMedia("(max-width: 820px)").matches) all("[data-folds-when-narrow]").forEach(each => { each.open = false; });
  // Screen readers pass over a status that was there when the page loaded.
  all(".toast").forEach(toast => setTimeout(announce, 500, toast.textContent));
});
