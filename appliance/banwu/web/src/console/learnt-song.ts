/** Whether a song is danced; and for one that the box has learnt by ear, its name, and forgetting it. */
import { api } from "../box/api";
import type { Song } from "../box/schema";
import { el } from "../dom";
import type { OpenSong } from "./open-song";
import { toggle, turn } from "./switch";
import { typedField } from "./typed-field";
import { button, card } from "./widgets";
import { say } from "./words";

const LEARNT_SUFFIX = ".heard";

function isLearnt(song: Song): boolean {
  return song.path.endsWith(LEARNT_SUFFIX);
}

export function barringCard(song: OpenSong): HTMLElement {
  const neverDance = toggle("plain", bar, say("neverDance"));
  const reason = el("small", { className: "note" });
  const element = el("div", { className: "stack", hidden: true }, neverDance, reason);

  function bar(barred: boolean): void {
    const send = () => api.POST("/api/songs/{id}/never-dance", { params: song.params, body: { barred } });
    void song.change(element, send, { never_dance: barred });
  }

  song.follow(({ details: { never_dance, barred_by } }) => {
    const isBarredByOthers = barred_by === "name" || barred_by === "sound";
    element.hidden = false;
    turn(neverDance, never_dance);
    neverDance.toggleAttribute("disabled", isBarredByOthers);
    reason.textContent = isBarredByOthers ? say(`barredBy.${barred_by}`) : "";
  });
  return element;
}

export function learntCard(song: OpenSong, forgotten: () => void): HTMLElement {
  const { params } = song;
  const name = typedField({ type: "text", "aria-label": say("songName") }, (name) =>
    song.change(element, () => api.POST("/api/songs/{id}/name", { params, body: { name } })),
  );
  const hint = el("small", {}, say("learntHint"));
  const element: HTMLElement = card("learntByEar", hint, name.element, button("forget", forget));
  element.hidden = true;

  async function forget(): Promise<void> {
    if (!confirm(say("sureForget"))) return;
    if (await song.change(element, () => api.DELETE("/api/songs/{id}", { params }))) forgotten();
  }

  song.follow(({ details }) => {
    element.hidden = !isLearnt(details);
    name.show(details.artist ? `${details.artist} - ${details.title}` : details.title);
  });
  return element;
}
