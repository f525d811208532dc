import { api, reply } from "../box/api";
import type { Now, Playback, QueueEntry, Song, Timeline } from "../box/schema";
import { el } from "../dom";
import { Strip, summary } from "./strip";
import { button, card, songButton, view } from "./widgets";
import { say } from "./words";

export function nowPlaying(open: (song: Song) => void) {
  const [heading, facts, entries, strip] = [el("div", { className: "row" }), el("small"), el("ul"), new Strip()];
  const showSong = view(heading, ({ song, mode, error }: Pick<Playback, "song" | "mode" | "error">) => [
    song ? songButton(song, open, error) : el("p", {}, say(mode === "idle" ? "nothingPlaying" : "unknownSong")),
    el("span", { className: `badge ${mode}` }, say(mode)),
  ]);
  const showTimeline = view(facts, (timeline: Timeline | null) => {
    strip.follow(timeline);
    return [timeline && summary(timeline)];
  });
  const showQueue = view(entries, (queue: QueueEntry[]) => [
    !queue.length && el("li", {}, el("small", {}, say("emptyQueue"))),
    ...queue.map(({ song, state, error }) =>
      el(
        "li",
        { className: "row" },
        songButton(song, open, error),
        el("span", { className: `badge ${state}` }, say(state)),
        button("remove", () => unqueue(song)),
      ),
    ),
  ]);
  async function unqueue(song: Song): Promise<void> {
    showQueue(await reply(api.POST("/api/unqueue", { body: { song: song.id } })));
  }
  const playing = card("nowPlaying", heading, facts, strip.element);
  playing.classList.add("playing");
  return {
    playing,
    queue: card("queue", entries),
    show({ playback: { song, mode, error, position }, timeline, queue }: Now): void {
      showSong({ song, mode, error });
      showTimeline(timeline);
      showQueue(queue);
      strip.point(position);
    },
  };
}
