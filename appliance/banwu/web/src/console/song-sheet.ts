/** One song, over the rest of the page: its dance, other takes, and corrections. */
import { api } from "../box/api";
import { Refusal } from "../box/refusal";
import type { Song } from "../box/schema";
import { el, fill } from "../dom";
import { styleCard, tempoCard } from "./corrections";
import { barringCard, learntCard } from "./learnt-song";
import { type BoxState, follow, followWith, redraw } from "./live";
import { asHistoryStep } from "./navigation";
import { type Dance, OpenSong, type SongState } from "./open-song";
import { Preview } from "./preview";
import { changes } from "./saving";
import { drafts, sectionEditor } from "./section-editor";
import { summary } from "./strip";
import { takeButtons } from "./takes";
import { attempt, button, reasonFor, tell } from "./widgets";
import { inWords, say } from "./words";

export class SongSheet {
  private readonly title = el("h2", { id: "sheet-title" });
  private readonly facts = el("p", { role: "status" });
  private readonly preview = new Preview();
  private readonly aboutSong = el("div", { className: "stack" });
  private readonly aboutDance = el("div", { className: "stack" });
  /** The page's own banner lies behind the sheet. */
  readonly banner = el("p", { className: "banner" });
  readonly element: HTMLDialogElement = el(
    "dialog",
    { "aria-labelledby": this.title.id, onclose: () => this.preview.stop() },
    el(
      "header",
      { className: "row" },
      this.title,
      button("close", () => this.step.leave()),
    ),
    this.banner,
    this.facts,
    el("div", { className: "stack" }, this.aboutSong, this.aboutDance),
  );
  private readonly step = asHistoryStep(this.element, () => this.mayClose());
  private box?: BoxState;
  private song?: OpenSong;
  private openings = 0;
  private previewed?: Dance;

  constructor() {
    follow((box) => (this.box = box));
    followWith(
      ({ status, settings }) => (this.element.open ? [this.openings, status.revisions, status.pack, settings] : null),
      (box) => this.load(this.song!, box),
      console.warn,
    );
  }

  open(listed: Song): void {
    const song = new OpenSong(listed.id, this.box!);
    this.song = song;
    this.openings++;
    this.showName(listed);
    this.facts.textContent = `${say("preparing")}…`;
    this.aboutDance.hidden = true;
    fill(
      this.aboutSong,
      barringCard(song),
      learntCard(song, () => this.element.close()),
    );
    const enqueue: HTMLElement = button("enqueue", () => this.enqueue(listed, enqueue));
    fill(
      this.aboutDance,
      this.preview.element,
      enqueue,
      takeButtons(song),
      styleCard(song),
      tempoCard(song),
      sectionEditor(song, () => this.preview.time),
    );
    song.follow((state) => song === this.song && this.show(state));
    this.step.open();
    attempt(this.load(song)); // at once, though the last song's dance may still be on its way
    redraw();
  }

  /** A box that does not answer is asked again. Any other refusal stands until something changes. */
  private async load(song: OpenSong, box?: BoxState): Promise<void> {
    try {
      await song.load(box);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === "offline") throw error;
      if (song !== this.song) return;
      this.facts.textContent = reasonFor(error);
      this.aboutDance.hidden = true;
      this.aboutSong.hidden = error.code === "missing";
      this.preview.stop();
    }
  }

  private show({ details, dance }: SongState): void {
    this.showName(details);
    this.aboutSong.hidden = false;
    this.aboutDance.hidden = !dance;
    if (details.explanation) this.facts.textContent = inWords(details.explanation);
    if (!dance) return;
    this.facts.textContent = `${summary(dance.timeline)} · ${say("take")} ${dance.timeline.take + 1}`;
    if (dance === this.previewed) return;
    this.previewed = dance;
    attempt(this.preview.follow(details, dance.timeline, dance.settings.avatar));
  }

  private showName(song: Song): void {
    fill(this.title, song.title, el("small", {}, song.artist));
  }

  private async enqueue(song: Song, place: HTMLElement): Promise<void> {
    if (await changes.save(place, () => api.POST("/api/queue", { body: { song: song.id } }))) tell(say("queued"));
  }

  private mayClose(): boolean {
    const { id } = this.song!.params.path;
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur(); // this saves what is being typed
    if (drafts.has(id) && !confirm(say("sureDiscard"))) return false;
    drafts.delete(id);
    return true;
  }
}
