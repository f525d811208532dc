import { api } from "../box/api";
import type { Playback, QueueEntry, Song, Timeline } from "../box/schema";
import { el } from "../dom";
import { follow } from "./live";
import { changes } from "./saving";
import { Strip, summary } from "./strip";
import { button, card, songButton, view } from "./widgets";
import { say } from "./words";

export function nowPlaying(open: (song: Song) => void): HTMLElement {
  const [heading, facts, strip] = [el("div", { className: "row" }), el("small"), new Strip()];
  const whyResting = el("small", { className: "note" });
  const showSong = view(heading, ({ song, mode, explanation }: Pick<Playback, "song" | "mode" | "explanation">) => [
    song ? songButton(song, open, explanation) : el("p", {}, say(mode === "idle" ? "nothingPlaying" : "unknownSong")),
    el("span", { className: `badge ${mode}` }, say(mode)),
  ]);
  const showTimeline = view(facts, (timeline: Timeline | null) => {
    strip.follow(timeline);
    return [timeline && summary(timeline)];
  });
  let wasSwitchedOff = false; // the rest goes on until the next bar after Dancing is switched on
  follow(({ now: { playback, timeline }, settings }) => {
    const { song, mode, explanation, position } = playback;
    showSong({ song, mode, explanation });
    showTimeline(timeline);
    strip.point(position);
    const isResting = mode === "resting";
    wasSwitchedOff = !settings.dancing || (isResting && wasSwitchedOff);
    if (isResting && !settings.dancing) whyResting.textContent = say("restingSwitchedOff");
    else whyResting.textContent = isResting && !wasSwitchedOff ? say("restingBarred") : "";
  });
  const element = card("nowPlaying", heading, whyResting, facts, strip.element);
  element.classList.add("playing");
  return element;
}

export function queueCard(open: (song: Song) => void): HTMLElement {
  const entries = el("ul");
  const element = card("queue", entries);
  const unqueue = ({ id }: Song) => changes.save(element, () => api.POST("/api/unqueue", { body: { song: id } }));
  const showQueue = view(entries, (queue: QueueEntry[]) => [
    !queue.length && el("li", {}, el("small", {}, say("emptyQueue"))),
    ...queue.map(({ song, state, explanation }) =>
      el(
        "li",
        { className: "row" },
        songButton(song, open, explanation),
        el("span", { className: `badge ${state}` }, say(state)),
        button("remove", () => unqueue(song)),
      ),
    ),
  ]);
  follow(({ now }) => showQueue(now.queue));
  return element;
}
