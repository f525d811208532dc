import { api, reply } from "../box/api";
import type { Listing, Song } from "../box/schema";
import { el, fill, repeat } from "../dom";

const LIST_EVERY = 2; // seconds
const MOST_LISTED = 200; // songs

export async function songsCalled(words: string): Promise<Listing[]> {
  const { songs } = await reply(api.GET("/api/songs", { params: { query: { q: words, limit: MOST_LISTED } } }));
  return songs;
}

/** The demo's list of songs, with its search, and the button that opens it. */
export class SongDrawer {
  private readonly list = el("ul");
  private readonly nothing = el("p", { hidden: true }, "没有找到歌曲 No songs found");
  private readonly search = el("input", {
    type: "search",
    placeholder: "搜索 Search",
    "aria-label": "搜索 Search",
    oninput: () => this.refreshNow(),
  });
  readonly element = el("section", { className: "drawer", hidden: true }, this.search, this.list, this.nothing);
  readonly opener = el(
    "button",
    { "aria-expanded": "false", onclick: () => this.open(Boolean(this.element.hidden)) },
    "选歌 Songs",
  );
  private listed?: string;

  constructor(private readonly pick: (song: Song) => void) {
    repeat(
      LIST_EVERY,
      () => this.refresh(),
      () => undefined, // the stage already says when the box is away
    );
  }

  open(open: boolean): void {
    this.element.hidden = !open;
    this.opener.setAttribute("aria-expanded", String(open));
    this.refreshNow();
  }

  private refreshNow(): void {
    this.refresh().catch(() => undefined); // the next round tries again
  }

  private async refresh(): Promise<void> {
    if (this.element.hidden) return;
    const words = this.search.value;
    const songs = await songsCalled(words);
    const listed = JSON.stringify(songs.map(({ id, title, artist }) => [id, title, artist]));
    if (words !== this.search.value || listed === this.listed) return;
    this.listed = listed;
    this.nothing.hidden = songs.length > 0;
    fill(this.list, ...songs.map((song) => el("li", {}, this.row(song))));
  }

  private row(song: Song): HTMLElement {
    const onclick = () => {
      this.open(false);
      this.pick(song);
    };
    return el("button", { className: "song", onclick }, song.title, el("small", {}, song.artist));
  }
}
