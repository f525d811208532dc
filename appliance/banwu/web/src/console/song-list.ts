import { api, reply, type SongQuery } from "../box/api";
import type { Listing, Song } from "../box/schema";
import { el } from "../dom";
import { followWith } from "./live";
import { button, isInSight, reasonFor, songButton, view } from "./widgets";
import { type Phrase, say } from "./words";

const PAGE = 30;
const LONGEST_PAGE = 500; // songs that the box gives at once

/** The songs that a query finds, a page more at each tap. While it is in sight, it follows the library. */
export function songList(open: (song: Song) => void, none: Phrase, query: () => SongQuery) {
  const [rows, count] = [el("ul"), el("small", { role: "status" })];
  const more = button("more", () => load(wanted + PAGE));
  const element = el("div", { className: "found" }, count, rows, more);
  let wanted = PAGE;
  let latest = 0;
  more.hidden = true;

  const showRows = view(rows, (songs: (Song & Pick<Listing, "explanation">)[]) =>
    songs.map((song) => el("li", {}, songButton(song, open, song.explanation))),
  );

  async function load(length: number): Promise<void> {
    const asked = ++latest;
    wanted = length;
    const songs: Listing[] = [];
    let total = length;
    for (let offset = 0; offset < Math.min(length, total); offset += LONGEST_PAGE) {
      const page = { ...query(), offset, limit: Math.min(length - offset, LONGEST_PAGE) };
      const found = await reply(api.GET("/api/songs", { params: { query: page } }));
      if (asked !== latest) return; // the operator has typed on
      songs.push(...found.songs);
      total = found.total;
    }
    // Without their states, which precompute changes all the time, rows are not redrawn under a finger.
    showRows(songs.map(({ id, path, title, artist, explanation }) => ({ id, path, title, artist, explanation })));
    count.textContent = total ? `${say("songs")}: ${total}` : say(none);
    more.hidden = songs.length >= total;
  }

  let failures = 0;
  function showFailure(error: unknown): void {
    count.textContent = reasonFor(error);
  }
  followWith(
    ({ status }) => (isInSight(element) ? [status.revisions.library, failures] : null),
    () => load(wanted),
    showFailure,
  );

  /** For when the query has changed. A search that fails is made again once the box answers. */
  function search(): void {
    load(PAGE).catch((error: unknown) => {
      showRows([]);
      showFailure(error);
      failures++;
    });
  }
  return { search, element };
}
