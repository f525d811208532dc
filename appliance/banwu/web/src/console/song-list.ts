import { api, reply, type SongQuery } from "../box/api";
import type { Song } from "../box/schema";
import { el } from "../dom";
import { button, songButton } from "./widgets";
import { type Phrase, say } from "./words";

const PAGE = 30;

/** The songs that a query finds, a page at a time. */
export function songList(open: (song: Song) => void, none: Phrase) {
  const [rows, count] = [el("ul"), el("small", { role: "status" })];
  const more = button("more", () => load(query, rows.childElementCount));
  let query: SongQuery = {};
  let latest = 0;
  more.hidden = true;

  async function load(wanted: SongQuery, offset = 0): Promise<void> {
    const asked = ++latest;
    query = wanted;
    const page = { ...query, offset, limit: PAGE };
    const { total, songs } = await reply(api.GET("/api/songs", { params: { query: page } }));
    if (asked !== latest) return; // the operator has typed on
    if (!offset) rows.replaceChildren();
    rows.append(...songs.map((song) => el("li", {}, songButton(song, open, song.error))));
    count.textContent = total ? `${say("songs")}: ${total}` : say(none);
    more.hidden = rows.childElementCount >= total;
  }
  return { load, element: el("div", { className: "found" }, count, rows, more) };
}
