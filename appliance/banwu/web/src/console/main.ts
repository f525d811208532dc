/** The operator's page: three tabs on a phone, and three columns on a wide screen. A hub has a fourth, for its venue. */
import "./console.css";
import { Refusal } from "../box/refusal";
import type { Song } from "../box/schema";
import { el } from "../dom";
import { controls } from "./controls";
import { boxCards } from "./health";
import { library } from "./library";
import { follow, keepAsking } from "./live";
import { tabs } from "./navigation";
import { nowPlaying, queueCard } from "./now-playing";
import { SongSheet } from "./song-sheet";
import { venueCards } from "./venue/tab";
import { button, reasonFor, toast } from "./widgets";
import { chinese, say, switchLanguage } from "./words";

const NOT_LET_IN = ["token", "shut_out", "devices"]; // the codes of such refusals

const sheet = new SongSheet();
const open = (song: Song) => sheet.open(song);
const banner = el("p", { className: "banner", role: "alert" });
const pages = tabs([
  ["show", [nowPlaying(open), ...controls()]],
  ["library", [queueCard(open), library(open)]],
  ["box", boxCards(open)],
  ["venue", venueCards(showVenueAlarm)],
]);

function showVenueAlarm(isAlarming: boolean): void {
  pages.tab("venue").classList.toggle("alarm", isAlarming);
}

/** A phone that is not let in sees only why, and no controls that would do nothing. */
function showTrouble(trouble?: Error): void {
  const isRefused = trouble instanceof Refusal && NOT_LET_IN.includes(trouble.code);
  const words = trouble ? reasonFor(trouble) : "";
  if (banner.textContent !== words) banner.textContent = sheet.banner.textContent = words;
  document.body.classList.toggle("stale", Boolean(trouble));
  if (isRefused || !trouble) document.body.classList.toggle("refused", isRefused);
  if (isRefused) sheet.element.close();
}

follow(({ status }) => {
  pages.offer("venue", status.is_hub);
  pages.panels.hidden = false;
  pages.tab("box").classList.toggle("alarm", status.problems.length > 0);
});

document.documentElement.lang = chinese ? "zh-CN" : "en";
document.title = say("title");
document.body.append(
  el("header", { className: "row" }, el("h1", {}, say("title")), button("otherLanguage", switchLanguage)),
  pages.bar,
  banner,
  pages.panels,
  sheet.element,
  toast,
);
void keepAsking(showTrouble);
