/** The operator's page: three tabs on a phone, and three columns on a wide screen. */
import "./console.css";
import { api, reply } from "../box/api";
import { Refusal } from "../box/refusal";
import type { Song } from "../box/schema";
import { el, repeat } from "../dom";
import { controls } from "./controls";
import { health } from "./health";
import { library } from "./library";
import { nowPlaying } from "./now-playing";
import { SongSheet } from "./song-sheet";
import { button, reasonFor, toast } from "./widgets";
import { chinese, say, switchLanguage } from "./words";

const POLL = 1; // seconds
const NOT_LET_IN = ["token", "shut_out", "devices"]; // the codes of such refusals

const sheet: SongSheet = new SongSheet(() => songs.refresh());
const open = (song: Song) => sheet.open(song);
const [now, settings, songs, box] = [nowPlaying(open), controls(), library(open), health(open)];
const banner = el("p", { className: "banner", role: "alert" });

const tabs = (
  [
    ["show", [now.playing, settings.dancing, settings.styles, ...settings.troupe, settings.backdrop, settings.sync]],
    ["library", [now.queue, songs.element]],
    ["box", box.cards],
  ] as const
).map(([name, cards]) => ({
  panel: el("div", { className: "panel stack" }, ...cards),
  tab: Object.assign(
    button(name, () => select(name)),
    { name },
  ),
}));

function select(name: string): void {
  for (const { tab, panel } of tabs) {
    tab.setAttribute("aria-current", String(tab.name === name));
    panel.classList.toggle("current", tab.name === name);
  }
  scrollTo(0, 0);
}

async function poll(): Promise<void> {
  if (document.hidden) return;
  const [status, playing] = await Promise.all([
    reply(api.GET("/api/status")),
    reply(api.GET("/api/now")),
    settings.refresh(),
  ]);
  banner.textContent = "";
  document.body.classList.remove("refused");
  now.show(playing);
  tabs[2].tab.classList.toggle("alarm", status.problems.length > 0);
  await Promise.all([songs.show(status), box.show(status)]);
}

/** A phone that is not let in sees only why, and no controls that would do nothing. */
function showFailure(error: unknown): void {
  banner.textContent = reasonFor(error);
  if (!(error instanceof Refusal && NOT_LET_IN.includes(error.code))) return;
  document.body.classList.add("refused");
  sheet.element.close();
}

document.documentElement.lang = chinese ? "zh-CN" : "en";
document.title = say("title");
document.body.append(
  el("header", { className: "row" }, el("h1", {}, say("title")), button("otherLanguage", switchLanguage)),
  el("nav", {}, ...tabs.map(({ tab }) => tab)),
  banner,
  el("main", {}, ...tabs.map(({ panel }) => panel)),
  sheet.element,
  toast,
);
select("show");
repeat(POLL, poll, showFailure);
