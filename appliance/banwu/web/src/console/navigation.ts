/** The console's places in the browser's history: the tab is in the address, and Back closes a sheet. */
import { el } from "../dom";
import { redraw } from "./live";
import { button } from "./widgets";
import type { Phrase } from "./words";

/** One tab at a time on a phone, and all side by side on a wide screen. */
export function tabs(cardsByTab: [Phrase, HTMLElement[]][]) {
  const all = cardsByTab.map(([name, cards]) => ({
    name,
    panel: el("div", { className: `panel stack ${name}-panel` }, ...cards),
    tab: button(name, () => {
      history.replaceState(null, "", `#${name}`);
      show(name);
    }),
  }));
  function show(wanted: string): void {
    const current = all.find(({ name, tab }) => name === wanted && !tab.hidden) ?? all[0];
    for (const each of all) {
      each.tab.setAttribute("aria-current", String(each === current));
      each.panel.classList.toggle("current", each === current);
    }
    scrollTo(0, 0);
    redraw();
  }
  const named = (wanted: Phrase) => all.find(({ name }) => name === wanted)!;
  show(location.hash.slice(1));
  return {
    bar: el("nav", {}, ...all.map(({ tab }) => tab)),
    panels: el("main", { hidden: true }, ...all.map(({ panel }) => panel)),
    tab: (wanted: Phrase) => named(wanted).tab,
    /** For a tab that only some boxes have. */
    offer(wanted: Phrase, isOffered: boolean): void {
      const { tab, panel } = named(wanted);
      if (tab.hidden === !isOffered) return;
      tab.hidden = panel.hidden = !isOffered;
      if (location.hash === `#${wanted}`) show(wanted);
    },
  };
}

/** Opens and closes a dialog as a step in the history. Back, Escape and `leave` all ask `mayClose` first. */
export function asHistoryStep(dialog: HTMLDialogElement, mayClose: () => boolean) {
  const STEP = "dialog";
  function leave(): void {
    if (mayClose()) dialog.close();
  }
  function addStep(): void {
    if (history.state !== STEP) history.pushState(STEP, "");
  }
  addEventListener("popstate", () => {
    if (dialog.open) leave();
    if (dialog.open) addStep();
  });
  dialog.addEventListener("cancel", (event) => {
    event.preventDefault();
    leave();
  });
  dialog.addEventListener("close", () => {
    if (!dialog.open && history.state === STEP) history.back();
  });
  return {
    leave,
    open(): void {
      addStep();
      dialog.showModal();
    },
  };
}
