import { decode } from "@msgpack/msgpack";
import { api, reply } from "../box/api";
import { audioAddress } from "../box/credential";
import { momentAt } from "../box/reel";
import type { Song, Timeline } from "../box/schema";
import { fetchSkeleton, type Moment } from "../box/wire";
import { el } from "../dom";
import type { Theatre } from "../theatre/theatre";
import { Strip } from "./strip";
import { attempt, button } from "./widgets";
import { say } from "./words";

const REEL = 10; // seconds of frames in one request
const PHONE_QUALITY = 2;

/** A song's dance with its sound, on the phone alone. It draws only while it plays or is scrubbed. */
export class Preview {
  private readonly screen = el("div", { className: "screen" });
  private readonly audio = el("audio", { preload: "none" });
  private readonly strip = new Strip();
  private readonly toggle = button("play", () => (this.audio.paused ? this.play() : this.audio.pause()), "primary");
  private readonly seek = el("input", {
    type: "range",
    step: "0.1",
    "aria-label": say("position"),
    oninput: () => this.go(this.seek.valueAsNumber),
  });
  readonly element = el(
    "div",
    { className: "preview" },
    this.screen,
    el("div", { className: "row" }, this.toggle, this.seek),
    this.strip.element,
    this.audio,
  );
  private opening?: Promise<Theatre>;
  private reels = new Map<number, Promise<Moment[]>>();
  private song?: Song;
  private drawing = false;

  constructor() {
    this.audio.onplay = this.audio.onpause = () => {
      this.toggle.textContent = say(this.audio.paused ? "play" : "pause");
      attempt(this.draw());
    };
  }

  get time(): number {
    return this.audio.currentTime;
  }

  /** Show a new dance. The same song keeps its place, and another starts at its first chorus. */
  async follow(song: Song, timeline: Timeline, avatar: string): Promise<void> {
    const same = song.id === this.song?.id;
    this.song = song;
    this.reels = new Map();
    this.strip.follow(timeline);
    this.seek.max = String(timeline.duration);
    if (!same) {
      this.audio.src = audioAddress(song.id);
      this.audio.currentTime = timeline.sections.find(({ label }) => label === "chorus")?.start ?? 0;
    }
    this.seek.valueAsNumber = this.time;
    this.strip.point(this.time);
    const theatre = await this.theatre();
    theatre.cast.choose(avatar);
    await theatre.follow(timeline);
    await this.draw();
  }

  stop(): void {
    this.audio.pause();
  }

  private async play(): Promise<void> {
    await this.audio.play().catch((error: Error) => {
      if (error.name !== "AbortError") throw error; // paused again before it began
    });
  }

  private go(time: number): void {
    this.audio.currentTime = time;
    attempt(this.draw());
  }

  /** The 3D code is large, so it loads with the first preview. */
  private theatre(): Promise<Theatre> {
    this.opening ??= Promise.all([import("../theatre/theatre"), fetchSkeleton()]).then(([{ Theatre }, skeleton]) => {
      const theatre = Object.assign(new Theatre(skeleton, { lyrics: true }), { quality: PHONE_QUALITY });
      this.screen.append(theatre.element);
      return theatre;
    });
    this.opening.catch(() => (this.opening = undefined));
    return this.opening;
  }

  private reel(number: number): Promise<Moment[]> {
    const { reels } = this;
    if (!reels.has(number)) {
      const params = { path: { id: this.song!.id }, query: { start: number * REEL, seconds: REEL } };
      const frames = reply(api.GET("/api/songs/{id}/frames", { params, parseAs: "arrayBuffer" }));
      const reel = frames.then((bytes) => decode(bytes) as Moment[]);
      reel.catch(() => reels.delete(number));
      reels.set(number, reel);
      for (const other of reels.keys()) if (Math.abs(other - number) > 1) reels.delete(other);
    }
    return reels.get(number)!;
  }

  /** Draw until the picture has caught up with the sound, and the sound has stopped. */
  private async draw(): Promise<void> {
    if (this.drawing) return;
    this.drawing = true;
    try {
      const theatre = await this.theatre();
      let time, reels;
      do {
        ({ time, reels } = this);
        const frames = await this.reel(Math.floor(time / REEL));
        if (!this.audio.paused) void this.reel(Math.floor(time / REEL) + 1);
        await theatre.cast.assemble(frames[0]?.dancers.length ?? 0);
        await new Promise(requestAnimationFrame);
        if (frames.length) theatre.draw({ ...momentAt(frames, time), clock: performance.now() / 1000 });
        this.strip.point(time);
        if (time === this.time || !this.audio.paused) this.seek.valueAsNumber = this.time;
      } while (!this.audio.paused || time !== this.time || reels !== this.reels);
    } finally {
      this.drawing = false;
    }
  }
}
