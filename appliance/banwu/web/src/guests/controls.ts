/** The controls that a venue may offer its guests. Each is built once, so that nothing is redrawn under a finger. */
import type { Room } from "../box/schema";
import { STYLES } from "../box/terms";
import { type Child, el, fill } from "../dom";
import { LOOKS, MOST_DANCERS } from "../theatre/looks";
import { addressOf, type Control } from "./link";
import { type Phrase, say } from "./words";

export type Tap = (control: Control, body?: object, expected?: Partial<Room>) => void;

export interface Widget {
  element: HTMLElement;
  show(room: Room): void;
}

export function widgets(tap: Tap): Record<Control, Widget> {
  return {
    cheer: celebration("cheer", "🎉", tap),
    birthday: celebration("birthday", "🎂", tap),
    dancing: dancingSwitch(tap),
    style: styles(tap),
    take: anotherTake(tap),
    dancers: troupeSizes(tap),
    avatar: avatars(tap),
  };
}

function celebration(control: "cheer" | "birthday", emoji: string, tap: Tap): Widget {
  const picture = el("span", { "aria-hidden": "true" }, emoji);
  const element = el("button", { className: control, onclick: () => tap(control) }, picture, say(`control.${control}`));
  return { element, show: (room) => (element.disabled = !room.may_celebrate) };
}

function dancingSwitch(tap: Tap): Widget {
  let isOn = false;
  const onclick = () => tap("dancing", { on: !isOn }, { dancing: !isOn });
  const element = el("button", { className: "switch", role: "switch", onclick }, say("control.dancing"), el("i"));
  function show(room: Room): void {
    isOn = room.dancing;
    element.setAttribute("aria-checked", String(isOn));
  }
  return { element, show };
}

function styles(tap: Tap): Widget {
  let song: string | undefined;
  const buttons = (["auto", ...STYLES] as const).map((style) => ({
    style,
    button: el("button", { onclick: () => tap("style", { song, style }, { style }) }, say(style)),
  }));
  const hint = el("small", {}, say("needsSong"));
  function show(room: Room): void {
    song = room.song?.id;
    hint.hidden = Boolean(song);
    for (const { style, button } of buttons) {
      button.hidden = style !== "auto" && !room.styles.includes(style);
      button.disabled = !song;
      mark(button, style === room.style);
    }
  }
  return { element: card("style", el("div", { className: "styles" }, ...buttons.map((each) => each.button)), hint), show };
}

function anotherTake(tap: Tap): Widget {
  let song: string | undefined;
  const element = el("button", { className: "take", onclick: () => tap("take", { song }) }, say("control.take"));
  function show(room: Room): void {
    song = room.song?.id;
    element.disabled = !song || song === "live" || room.mode === "resting";
  }
  return { element, show };
}

function troupeSizes(tap: Tap): Widget {
  const buttons = Array.from({ length: MOST_DANCERS }, (_, index) => {
    const choice = { dancers: index + 1 };
    return el("button", { onclick: () => tap("dancers", choice, choice) }, String(choice.dancers));
  });
  const show = (room: Room) => buttons.forEach((button, index) => mark(button, index + 1 === room.dancers));
  return { element: card("dancers", el("div", { className: "sizes" }, ...buttons)), show };
}

function avatars(tap: Tap): Widget {
  const grid = el("div", { className: "avatars" });
  let listed = "";
  function buttonFor({ id, name }: Room["added_avatars"][number]): HTMLElement {
    const picture = el("img", { src: addressOf(`avatars/${id}/picture`), alt: "", width: 256, height: 256 });
    const onclick = () => tap("avatar", { avatar: id }, { avatar: id });
    return el("button", { value: id, onclick }, picture, el("span", {}, name));
  }
  function show(room: Room): void {
    const all = [...LOOKS.map((id) => ({ id, name: say(id as Phrase) })), ...room.added_avatars];
    if (JSON.stringify(all) !== listed) fill(grid, ...all.map(buttonFor));
    listed = JSON.stringify(all);
    for (const button of grid.querySelectorAll("button")) mark(button, button.value === (room.avatar || LOOKS[0]));
  }
  return { element: card("avatar", grid), show };
}

function card(control: Control, ...children: Child[]): HTMLElement {
  const heading = say(`control.${control}`);
  return el("section", { "aria-label": heading }, el("h2", {}, heading), ...children);
}

function mark(button: HTMLElement, isChosen: boolean): void {
  button.setAttribute("aria-pressed", String(isChosen));
}
