import { api, reply } from "../box/api";
import type { Song } from "../box/schema";
import { el } from "../dom";
import { toggle, turn } from "./switch";
import { attempt, button, card, tell } from "./widgets";
import { say } from "./words";

const LEARNT_SUFFIX = ".heard";

function isLearnt(song: Song): boolean {
  return song.path.endsWith(LEARNT_SUFFIX);
}

/** Whether a song is danced; and for one that the box has learnt by ear, also its name, and forgetting it. */
export async function barringCard(song: Song, renamed: (song: Song) => void, forgotten: () => void) {
  const params = { path: { id: song.id } };
  const name = el("input", {
    type: "text",
    value: song.artist ? `${song.artist} - ${song.title}` : song.title,
    "aria-label": say("songName"),
    onchange: () => inTurn(rename),
  });
  const neverDance = toggle("plain", (on) => inTurn(() => bar(on)), say("neverDance"));
  let sending = Promise.resolve();

  /** A tap on a button also ends the typing of a name, and the song cannot be found while it is being renamed. */
  function inTurn(change: () => Promise<void>): void {
    const sent = sending.then(change);
    sending = sent.catch(() => undefined);
    attempt(sent);
  }

  async function rename(): Promise<void> {
    renamed(await reply(api.POST("/api/songs/{id}/name", { params, body: { name: name.value } })));
    tell(say("saved"));
  }

  async function bar(wanted: boolean): Promise<void> {
    const { barred } = await reply(api.POST("/api/songs/{id}/never-dance", { params, body: { barred: wanted } }));
    turn(neverDance, barred);
    tell(say(barred === wanted ? "saved" : "barredByName"));
  }

  async function forget(): Promise<void> {
    if (!confirm(say("sureForget"))) return;
    await api.DELETE("/api/songs/{id}", { params });
    forgotten();
  }

  turn(neverDance, (await reply(api.GET("/api/songs/{id}", { params }))).never_dance);
  if (!isLearnt(song)) return neverDance;
  const forgetting = button("forget", () => inTurn(forget));
  return card("learntByEar", el("small", {}, say("learntHint")), name, neverDance, forgetting);
}
