/** The guests' remote. It loads no font and no library, and needs no storage, so it opens at once in any phone. */
import "./guests.css";
import type { Room } from "../box/schema";
import { el, fill } from "../dom";
import { widgets } from "./controls";
import { type Control, Link } from "./link";
import { chinese, isPhrase, type Phrase, say, switchLanguage } from "./words";

const TOAST_MS = 2500;

const link = new Link({ showRoom, showTrouble });
const all = widgets((control, body, expected) => void link.tap(control, body, expected).then(toastFor(control)));
const roomName = el("small");
const playing = el("p", { className: "playing" });
const noControls = el("p", {}, say("noControls"));
const banner = el("p", { className: "banner", role: "alert" });
const toast = el("p", { className: "toast", role: "status" });
const celebrations = el("div", { className: "celebrations" }, all.cheer.element, all.birthday.element);
const others = [all.dancing, all.style, all.take, all.dancers, all.avatar].map((widget) => widget.element);
const panel = el("main", { hidden: true }, playing, noControls, celebrations, ...others);
let toastTimer = 0;

function showRoom(room: Room): void {
  roomName.textContent = room.name;
  const title = room.song ? room.song.title || say("liveSong") : say("noSong");
  fill(playing, title, el("small", {}, [say(room.mode), room.song?.artist].filter(Boolean).join(" · ")));
  for (const [control, widget] of Object.entries(all)) {
    widget.element.hidden = !room.controls.includes(control as Control);
    if (!widget.element.hidden) widget.show(room);
  }
  celebrations.hidden = all.cheer.element.hidden && all.birthday.element.hidden;
  noControls.hidden = room.controls.length > 0;
  panel.hidden = false;
}

function showTrouble(trouble?: Phrase): void {
  const words = trouble ? say(trouble) : "";
  if (banner.textContent !== words) banner.textContent = words;
  panel.classList.toggle("stale", Boolean(trouble));
  if (trouble === "party_over") panel.remove();
}

/** A tap that changes nothing on the page is confirmed in words. */
function toastFor(control: Control): (refusal?: Phrase) => void {
  return (refusal) => {
    const phrase = refusal ?? `sent.${control}`;
    if (!isPhrase(phrase) || banner.textContent) return;
    toast.textContent = say(phrase);
    clearTimeout(toastTimer);
    toastTimer = window.setTimeout(() => (toast.textContent = ""), TOAST_MS);
  };
}

document.documentElement.lang = chinese ? "zh-CN" : "en";
document.title = say("title");
document.body.append(
  el("header", {}, el("h1", {}, say("title"), roomName), el("button", { onclick: switchLanguage }, say("otherLanguage"))),
  banner,
  panel,
  toast,
);
document.body.addEventListener("touchstart", () => undefined, { passive: true }); // or iOS shows no :active
void link.follow();
