/** The song whose sheet is open: what the box says of it, kept up to date, and the changes that are sent for it. */
import { api, reply } from "../box/api";
import type { Corrections, Details, Settings, Timeline, Version } from "../box/schema";
import type { BoxState } from "./live";
import { ChangeQueue } from "./saving";

const LONGEST_HISTORY = 500; // values, which is all that the box gives at once

export interface SongState {
  details: Details; // with the changes that are pending
  settings: Settings;
  dance?: Dance; // none until it is ready, or where the song has failed
}

/** Its labels and settings are those that it was made with, which the details may be ahead of. */
export interface Dance {
  timeline: Timeline;
  labels: Details["labels"];
  settings: Settings;
  history: Version[];
}

export class OpenSong {
  readonly params: { path: { id: string } };
  private readonly followers: ((state: SongState) => void)[] = [];
  private readonly queue = new ChangeQueue();
  private readonly pending = new Set<Partial<Details>>();
  private details?: Details;
  private dance?: Dance;
  private danceKey = "";
  private loading: Promise<unknown> = Promise.resolve();
  private lastOwnVersion = 0;

  constructor(
    id: string,
    private box: BoxState,
  ) {
    this.params = { path: { id } };
  }

  follow(show: (state: SongState) => void): void {
    this.followers.push(show);
  }

  /** Ask the box again. Answers are shown in the order of the questions. */
  load(box = this.box): Promise<void> {
    this.box = box;
    const loaded = this.loading.then(() => this.loadNow());
    this.loading = loaded.catch(() => undefined);
    return loaded;
  }

  /** It is pending until the sheet shows its result. `expected` is shown meanwhile. */
  change(place: HTMLElement, send: () => Promise<unknown>, expected: Partial<Details> = {}): Promise<boolean> {
    this.pending.add(expected);
    this.draw();
    const saved = this.queue.save(place, async () => {
      await send();
      await this.load().catch(console.warn); // the change is saved all the same, and the sheet goes on asking
      this.lastOwnVersion = this.details?.version ?? 0;
    });
    return saved.finally(() => {
      this.pending.delete(expected);
      this.draw();
    });
  }

  correct(place: HTMLElement, body: Corrections, expected?: Partial<Details>): Promise<boolean> {
    const params = this.basedOnShown();
    return this.change(place, () => api.PATCH("/api/songs/{id}/labels", { params: params(), body }), expected);
  }

  chooseTake(place: HTMLElement, take: number): Promise<boolean> {
    const params = this.basedOnShown();
    return this.change(place, () => api.POST("/api/songs/{id}/take", { params: params(), body: { take } }));
  }

  /** The box refuses a change to what another phone has changed since the tap. This phone's own changes do not count. */
  private basedOnShown() {
    const shown = this.details?.version ?? 0;
    return () => ({ ...this.params, query: { version: Math.max(shown, this.lastOwnVersion) } });
  }

  private async loadNow(): Promise<void> {
    const { params } = this;
    const { settings, status } = this.box;
    const details = await reply(api.GET("/api/songs/{id}", { params }));
    this.details = details;
    if (details.state === "failed") [this.dance, this.danceKey] = [undefined, ""];
    this.draw();

    const { style, styles, dancers, selector, banned_moves, avatar } = settings;
    const key = JSON.stringify([details.version, status.pack, style, styles, dancers, selector, banned_moves, avatar]);
    if (details.state === "failed" || key === this.danceKey) return;
    const [timeline, history] = await Promise.all([
      reply(api.GET("/api/songs/{id}/timeline", { params })),
      reply(api.GET("/api/history", { params: { query: { song: details.id, limit: LONGEST_HISTORY } } })),
    ]);
    this.dance = { timeline, labels: details.labels, settings, history: history.values };
    this.danceKey = key;
    this.draw();
  }

  private draw(): void {
    if (!this.details) return;
    const details = Object.assign({}, this.details, ...this.pending) as Details;
    for (const show of this.followers) show({ details, settings: this.box.settings, dance: this.dance });
  }
}
