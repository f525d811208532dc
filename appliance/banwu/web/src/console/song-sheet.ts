import { api, reply } from "../box/api";
import { Refusal } from "../box/refusal";
import type { Corrections, Song, Timeline } from "../box/schema";
import { el, fill } from "../dom";
import { corrections } from "./corrections";
import { barringCard } from "./learnt-song";
import { Preview } from "./preview";
import { summary } from "./strip";
import { attempt, button, reasonFor, tell } from "./widgets";
import { say } from "./words";

/** Sends a change to a song, given the song and the version that the change is based on. */
type Revision = (params: { path: { id: string }; query: { version?: number } }) => Promise<Timeline>;

function timelineOf({ id }: Song): Promise<Timeline> {
  return reply(api.GET("/api/songs/{id}/timeline", { params: { path: { id } } }));
}

/** One song, over the rest of the page: its dance, other takes, and corrections. */
export class SongSheet {
  private readonly title = el("h2", { id: "sheet-title" });
  private readonly facts = el("p", { role: "status" });
  private readonly preview = new Preview();
  private readonly forms = el("div", { className: "stack" });
  private readonly barring = el("div", { className: "stack" });
  private readonly firstTake = button("firstTake", () => this.chooseTake(0));
  private readonly body = el(
    "div",
    { className: "stack" },
    this.preview.element,
    el(
      "div",
      { className: "row wrap" },
      button("anotherTake", () => this.chooseTake()),
      this.firstTake,
      button("enqueue", () => this.enqueue()),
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
    this.barring,
    this.body,
  );
  private song?: Song;
  /** Of each song's labels, as last shown. The box refuses a change to one that another phone has changed since. */
  private readonly versions = new Map<string, number>();
  private sending: Promise<void> = Promise.resolve();

  constructor(private readonly libraryChanged: () => void) {}

  open(song: Song): void {
    this.song = song;
    this.showName(song);
    fill(this.barring);
    attempt(this.showBarring(song));
    this.facts.textContent = `${say("preparing")}…`;
    this.body.hidden = true;
    this.element.showModal();
    timelineOf(song).then(
      (timeline) => attempt(this.show(song, timeline)),
      (error) => song === this.song && (this.facts.textContent = reasonFor(error)),
    );
  }

  private showName(song: Song): void {
    fill(this.title, song.title, el("small", {}, song.artist));
  }

  private async showBarring(song: Song): Promise<void> {
    const renamed = (named: Song) => {
      if (song === this.song) this.showName(named);
      this.libraryChanged();
    };
    const forgotten = () => {
      this.element.close();
      this.libraryChanged();
    };
    const card = await barringCard(song, renamed, forgotten);
    if (song === this.song) fill(this.barring, card);
  }

  private async enqueue(): Promise<void> {
    await api.POST("/api/queue", { body: { song: this.song?.id } });
    tell(say("queued"));
  }

  /** With no number, the box makes the next take. */
  private chooseTake(take?: number): Promise<void> {
    return this.revise((params) => reply(api.POST("/api/songs/{id}/take", { params, body: { take } })));
  }

  private correct(body: Corrections): Promise<void> {
    return this.revise((params) => reply(api.PATCH("/api/songs/{id}/labels", { params, body })));
  }

  /** One after another, so that each is based on the version that the one before it left. */
  private revise(revision: Revision): Promise<void> {
    const song = this.song!;
    const sent = this.sending.then(() => this.send(song, revision));
    this.sending = sent.catch(() => undefined);
    return sent;
  }

  private async send(song: Song, revision: Revision): Promise<void> {
    const params = { path: { id: song.id }, query: { version: this.versions.get(song.id) } };
    const timeline = await revision(params).catch(async (error) => {
      const changedElsewhere = error instanceof Refusal && error.code === "conflict";
      if (changedElsewhere) await this.show(song, await timelineOf(song));
      throw error;
    });
    tell(say("saved"));
    await this.show(song, timeline);
  }

  private async show(song: Song, timeline: Timeline): Promise<void> {
    const [{ labels, version }, { avatar }] = await Promise.all([
      reply(api.GET("/api/songs/{id}", { params: { path: { id: song.id } } })),
      reply(api.GET("/api/settings")),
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
        (changes) => this.correct(changes),
      ),
    );
    if (focused >= 0) fields()[Math.min(focused, fields().length - 1)].focus();
    await this.preview.follow(song, timeline, avatar);
  }
}
