import type { Song } from "../box/schema";
import { el } from "../dom";
import { songList } from "./song-list";
import { card } from "./widgets";
import { say } from "./words";

export function library(open: (song: Song) => void): HTMLElement {
  const list = songList(open, "noSongs", () => ({ q: words.value }));
  const words: HTMLInputElement = el("input", {
    type: "search",
    maxLength: 200,
    placeholder: say("search"),
    "aria-label": say("search"),
    oninput: list.search,
  });
  return card("library", words, list.element);
}
