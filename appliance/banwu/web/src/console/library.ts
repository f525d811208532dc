import type { Song, Status } from "../box/schema";
import { el } from "../dom";
import { songList } from "./song-list";
import { attempt, card } from "./widgets";
import { say } from "./words";

export function library(open: (song: Song) => void) {
  const list = songList(open, "noSongs");
  const find = () => list.load({ q: search.value });
  const search = el("input", {
    type: "search",
    maxLength: 200,
    placeholder: say("search"),
    "aria-label": say("search"),
    oninput: () => attempt(find()),
  });
  let listed = "";
  return {
    element: card("library", search, list.element),
    refresh: () => attempt(find()),
    async show({ library: { songs, failed } }: Status): Promise<void> {
      if ([songs, failed].join() === listed || list.element.contains(document.activeElement)) return;
      await find();
      listed = [songs, failed].join();
    },
  };
}
