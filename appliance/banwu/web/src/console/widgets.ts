import { Refusal } from "../box/refusal";
import type { Explanation, Song } from "../box/schema";
import { type Child, el, fill } from "../dom";
import { inWords, type Phrase, say } from "./words";

const TOAST_MS = 6000;
const DOUBLE_TAP_MS = 500;
export const toast = el("p", { className: "toast", role: "status" });
let toastTimer = 0;

export function tell(message: string): void {
  (document.querySelector("dialog[open]") ?? document.body).append(toast); // a dialog covers all that is outside it
  toast.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => (toast.textContent = ""), TOAST_MS);
}

export function reasonFor(error: unknown): string {
  if (!(error instanceof Refusal)) return `${say("browserFault")}: ${String(error)}`;
  if (error.explanation) return inWords(error.explanation);
  return say(error.code === "shut_out" ? "shut_out" : "offline");
}

/** Do what the operator asked, and say why if it cannot be done. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: unknown) => tell(reasonFor(error)));
}

export function button(phrase: Phrase, work: () => Promise<unknown> | void, className = ""): HTMLButtonElement {
  return buttonSaying(say(phrase), work, className);
}

/** A button whose work is asynchronous takes no further tap until that is done, and a double tap counts once. */
export function buttonSaying(label: string, work: () => Promise<unknown> | void, className = ""): HTMLButtonElement {
  const element = el("button", { type: "button", className, onclick: () => attempt(press()) }, label);
  async function press(): Promise<void> {
    if (element.hasAttribute("aria-disabled")) return;
    const working = work();
    if (!working) return;
    element.setAttribute("aria-disabled", "true"); // `disabled` would lose a keyboard's place
    const doubleTapIsOver = new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS));
    try {
      await working;
    } finally {
      void doubleTapIsOver.then(() => element.removeAttribute("aria-disabled"));
    }
  }
  return element;
}

export function card(heading: Phrase, ...children: Child[]): HTMLElement {
  return cardHeaded(say(heading), ...children);
}

export function cardHeaded(heading: string, ...children: Child[]): HTMLElement {
  return el("section", { className: "card", "aria-label": heading }, el("h2", {}, heading), ...children);
}

export function isInSight(element: HTMLElement): boolean {
  return element.offsetParent !== null;
}

export function menu(name: Phrase, options: readonly Phrase[], value: Phrase): HTMLSelectElement {
  return el(
    "select",
    { "aria-label": say(name) },
    ...options.map((option) => el("option", { value: option, selected: option === value }, say(option))),
  );
}

export function songButton(song: Song, open: (song: Song) => void, failure: Explanation | null): HTMLElement {
  const trouble = failure && el("small", { className: "trouble" }, inWords(failure));
  return el(
    "button",
    { className: "song", onclick: () => open(song) },
    song.title,
    el("small", {}, song.artist),
    trouble,
    failure && el("small", {}, song.path), // the cure is for the file, so it must be found
  );
}

/** Returns a function that redraws `parent` only when its data has changed, so that polling never steals the focus. */
export function view<Data>(parent: Element, draw: (data: Data) => Child[]) {
  let drawn: string | undefined;
  function show(data: Data): void {
    if (JSON.stringify(data) === drawn) return;
    alreadyShown(data);
    fill(parent, ...draw(data));
  }
  /** For data that the reader has typed into `parent`. */
  function alreadyShown(data: Data): void {
    drawn = JSON.stringify(data);
  }
  return Object.assign(show, { alreadyShown });
}

/** One of a row of radio buttons that look like chips. */
export function chip(group: string, value: string, choose: () => void, ...label: Child[]): HTMLElement {
  return el(
    "label",
    { className: "chip" },
    el("input", { type: "radio", name: group, value, onchange: choose }),
    el("span", {}, ...label),
  );
}

export function check(chips: Element, value: string): void {
  for (const input of chips.querySelectorAll("input")) input.checked = input.value === value;
}
