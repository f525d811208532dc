import { api, type Settings, type Song } from "../box/api";
import { Refusal } from "../box/refusal";
import type { Timeline } from "../box/timeline";
import { el, fill } from "../dom";
import { corrections, type Labels } from "./corrections";
import { Preview } from "./preview";
import { summary } from "./strip";
import { attempt, button, reasonFor, tell } from "./widgets";
import { say } from "./words";

/** One song, over the rest of the page: its dance, other takes, and corrections. */
export class SongSheet {
  private readonly title = el("h2", { id: "sheet-title" });
  private readonly facts = el("p", { role: "status" });
  private readonly preview = new Preview();
  private readonly forms = el("div", { className: "stack" });
  private readonly firstTake = button("firstTake", () => this.revise("POST", "take", { take: 0 }));
  private readonly body = el(
    "div",
    { className: "stack" },
    this.preview.element,
    el(
      "div",
      { className: "row wrap" },
      button("anotherTake", () => this.revise("POST", "take", {})),
      this.firstTake,
      button("enqueue", () => api("POST", "queue", { song: this.song?.id }).then(() => tell(say("queued")))),
    ),
    this.forms,
  );
  readonly element: HTMLDialogElement = el(
    "dialog",
    { "aria-labelledby": this.title.id, onclose: () => this.preview.stop() },
    el(
      "header",
      { className: "row" },
      this.title,
      button("close", () => this.element.close()),
    ),
    this.facts,
    this.body,
  );
  private song?: Song;
  /** Of each song's labels, as last shown. The box refuses a change to one that another phone has changed since. */
  private readonly versions = new Map<string, number>();
  private sending: Promise<void> = Promise.resolve();

  open(song: Song): void {
    this.song = song;
    fill(this.title, song.title, el("small", {}, song.artist));
    this.facts.textContent = `${say("preparing")}…`;
    this.body.hidden = true;
    this.element.showModal();
    api<Timeline>("GET", `songs/${song.id}/timeline`).then(
      (timeline) => attempt(this.show(song, timeline)),
      (error) => song === this.song && (this.facts.textContent = reasonFor(error)),
    );
  }

  /** One after another, so that each is based on the version that the one before it left. */
  private revise(method: string, what: string, body: object): Promise<void> {
    const song = this.song!;
    const sent = this.sending.then(() => this.send(song, method, what, body));
    this.sending = sent.catch(() => undefined);
    return sent;
  }

  private async send(song: Song, method: string, what: string, body: object): Promise<void> {
    const route = `songs/${song.id}/${what}?version=${this.versions.get(song.id)}`;
    const timeline = await api<Timeline>(method, route, body).catch(async (error) => {
      const changedElsewhere = error instanceof Refusal && error.code === "conflict";
      if (changedElsewhere) await this.show(song, await api<Timeline>("GET", `songs/${song.id}/timeline`));
      throw error;
    });
    tell(say("saved"));
    await this.show(song, timeline);
  }

  private async show(song: Song, timeline: Timeline): Promise<void> {
    const [{ labels, version }, { avatar }] = await Promise.all([
      api<{ labels: Labels; version: number }>("GET", `songs/${song.id}`),
      api<Settings>("GET", "settings"),
    ]);
    this.versions.set(song.id, version);
    if (song !== this.song) return;
    this.body.hidden = false;
    this.facts.textContent = `${summary(timeline)} · ${say("take")} ${timeline.take + 1}`;
    this.firstTake.hidden = !timeline.take;

    // The forms are drawn anew, and a keyboard keeps its place among them.
    const fields = () => [...this.forms.querySelectorAll<HTMLElement>("input, select, button")];
    const focused = fields().findIndex((field) => field === document.activeElement);
    fill(
      this.forms,
      ...corrections(
        timeline,
        labels,
        () => this.preview.time,
        (changes) => this.revise("PATCH", "labels", changes),
      ),
    );
    if (focused >= 0) fields()[Math.min(focused, fields().length - 1)].focus();
    await this.preview.follow(song, timeline, avatar);
  }
}
