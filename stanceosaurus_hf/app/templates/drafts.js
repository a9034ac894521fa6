// `draft` is what a tab's boxes hold if it was typed; `shelf` has the drafts that examples replaced, the latest last.
function drafts(tab, texts) {
  const key = `stanceosaurus-${tab}`;
  let { draft = null, shelf = [] } = JSON.parse(sessionStorage.getItem(key) ?? "{}");
  const store = () => sessionStorage.setItem(key, JSON.stringify({ draft, shelf }));
  const button = () => ({ __type__: "update", visible: shelf.length > 0 });
  return {
    save() {
      draft = texts.some(Boolean) ? texts : null;
      store();
    },
    shelve() {
      if (draft) shelf = [...shelf, draft].slice(-10);
      draft = null;
      store();
    },
    // An example comes from the server, so what was typed or brought back on its way is the later wish.
    exampleArrived() {
      return [...(draft ?? texts.map(() => ({ __type__: "update" }))), button()];
    },
    bringBack() {
      if (draft) shelf.unshift(draft);
      draft = shelf.pop();
      store();
      return [...(draft ?? texts), button()];
    },
    reload() {
      draft ??= shelf.pop();
      store();
      return [...(draft?.length === texts.length ? draft : texts), button()];
    },
  };
}

// The browser's own event, since Gradio's comes so late that a click on an example can overtake it.
addEventListener("input", event => {
  const tab = event.target.closest("[id^=draft-]")?.id.split("-")[1];
  if (tab) drafts(tab, [...document.querySelectorAll(`[id^=draft-${tab}-] :is(textarea, input)`)].map(box => box.value)).save();
}, true);
