import { api, reply } from "../box/api";
import { audioAddress } from "../box/credential";
import type { Song } from "../box/schema";
import { el, fill, minutes, repeat } from "../dom";
import { DELAY } from "./live";
import { microphone, PageEar, sharedTab } from "./page-ear";

const REPORT_EVERY = 0.25; // seconds
const LIST_EVERY = 2; // seconds
const MOST_LISTED = 200; // songs

/** In the demo the page is the player: it lists the songs, plays their sound and tells the box the time. */
export class Jukebox {
  // A video element, because a browser that forbids sound before a click still lets one of those play muted.
  private readonly audio = el("video", { playsInline: true, hidden: true });
  private readonly list = el("ul");
  private readonly search = el("input", {
    type: "search",
    placeholder: "搜索 Search",
    "aria-label": "搜索 Search",
    oninput: () => this.attempt(this.refresh()),
  });
  private readonly note = el("p", { role: "status" });
  private readonly ear = new PageEar((words) => (this.note.textContent = words));
  private readonly drawer = el(
    "section",
    { className: "drawer", hidden: true },
    el(
      "div",
      { className: "by-ear" },
      el("small", {}, "跟着正在放的音乐跳 Dance to what is playing"),
      el("button", { onclick: () => this.listenTo(microphone) }, "麦克风 Microphone"),
      el("button", { onclick: () => this.listenTo(sharedTab) }, "另一个标签页 Another tab"),
    ),
    this.search,
    this.list,
  );
  private readonly opener = el(
    "button",
    { "aria-expanded": "false", onclick: () => this.open(Boolean(this.drawer.hidden)) },
    "选歌 Songs",
  );
  private readonly toggle = el(
    "button",
    { onclick: () => (this.audio.paused ? this.play() : this.audio.pause()) },
    "播放 Play",
  );
  private readonly seek = el("input", {
    type: "range",
    step: "any",
    value: "0",
    "aria-label": "进度 Position",
    oninput: () => (this.audio.currentTime = this.seek.valueAsNumber),
  });
  private readonly clock = el("small");
  private readonly start = el(
    "button",
    { className: "primary start", hidden: true, onclick: () => this.play() },
    "打开声音 Sound on",
  );
  readonly element = el(
    "div",
    { className: "jukebox" },
    el(
      "nav",
      {},
      this.opener,
      this.toggle,
      this.seek,
      this.clock,
      el("a", { href: "/console", target: "_blank" }, "控制台 Console"),
    ),
    this.note,
    this.drawer,
    this.start,
    this.audio,
  );
  private songs: Song[] = [];
  private song?: Song;
  private wanted?: Song;

  constructor() {
    for (const change of ["playing", "pause", "seeked", "waiting"])
      this.audio.addEventListener(change, () => this.attempt(this.report()));
    const otherTabs = new BroadcastChannel("jukebox"); // two players would fight over the box's clock
    otherTabs.onmessage = () => this.audio.pause();
    this.audio.onplay = () => {
      this.ear.stop();
      otherTabs.postMessage("playing");
    };
    this.audio.onended = () => this.attempt(this.advance());
    this.audio.onerror = () => this.complain(new Error(`${this.song?.title}: 无法播放 cannot be played`));
    const report = async () => (this.audio.paused ? undefined : this.report());
    repeat(REPORT_EVERY, report, () => undefined); // the stage already says when the box is away
    repeat(
      LIST_EVERY,
      () => this.refresh(),
      () => undefined,
    );
  }

  private attempt(work: Promise<unknown>): void {
    work.catch((error) => this.complain(error));
  }

  private complain(error: unknown): void {
    this.note.textContent = error instanceof Error ? error.message : String(error);
  }

  private open(open: boolean): void {
    this.drawer.hidden = !open;
    this.opener.setAttribute("aria-expanded", String(open));
  }

  private listenTo(source: () => Promise<MediaStream>): void {
    this.open(false);
    this.start.hidden = true;
    this.attempt(this.ear.listen(source));
    this.audio.pause();
    this.toggle.textContent = "播放 Play";
  }

  private async refresh(): Promise<void> {
    const q = this.search.value;
    const { songs } = await reply(api.GET("/api/songs", { params: { query: { q, limit: MOST_LISTED } } }));
    if (q !== this.search.value) return;
    if (songs.map((song) => song.id).join() !== this.songs.map((song) => song.id).join()) {
      this.songs = songs;
      const row = (song: Song) =>
        el(
          "button",
          { className: "song", onclick: () => this.attempt(this.pick(song)) },
          song.title,
          el("small", {}, song.artist),
        );
      fill(this.list, ...songs.map((song) => el("li", {}, row(song))));
    }
    if (!this.wanted && songs.length) this.attempt(this.advance());
  }

  /** Play what the operator has queued, or else the next song in the list that can be played. */
  private async advance(): Promise<void> {
    const next = this.songs.findIndex((song) => song.id === this.song?.id) + 1;
    const order = [...this.songs.slice(next), ...this.songs.slice(0, next)];
    this.wanted ??= order[0];
    const before = this.wanted;
    const queue = await reply(api.GET("/api/queue"));
    if (this.wanted !== before) return;
    for (const song of [...queue.map((entry) => entry.song), ...order]) {
      if (await this.cue(song)) return;
    }
  }

  private async pick(song: Song): Promise<void> {
    this.open(false);
    this.ear.stop();
    await this.cue(song);
  }

  /** Have the dance ready before the sound starts. False if the song cannot be read. */
  private async cue(song: Song): Promise<boolean> {
    this.wanted = song;
    this.note.textContent = `编舞中 Preparing · ${song.title}`;
    const preparing = api.POST("/api/queue", { params: { query: { wait: true } }, body: { song: song.id } });
    const failure = await reply(preparing).then(
      (entry) => entry.error,
      (error: Error) => error.message,
    );
    if (this.wanted !== song || this.ear.listening) return true;
    this.note.textContent = failure ?? "";
    if (failure) return false;
    this.song = song;
    this.audio.src = audioAddress(song.id);
    this.play();
    return true;
  }

  private play(): void {
    this.start.hidden = true;
    this.audio.muted = false;
    this.audio.play().catch((error: Error) => {
      if (error.name !== "NotAllowedError") return; // another song took over, or `onerror` tells of it
      this.start.hidden = false;
      this.start.focus();
      this.audio.muted = true;
      this.audio.play().catch(() => undefined); // where even that is forbidden, the button starts the song
    });
  }

  private async report(): Promise<void> {
    if (!this.song || this.ear.listening) return;
    const { currentTime, duration, paused, seeking, readyState } = this.audio;
    const playing = !paused && !seeking && readyState >= HTMLMediaElement.HAVE_FUTURE_DATA;
    this.toggle.textContent = paused ? "播放 Play" : "暂停 Pause";
    this.element.classList.toggle("playing", !paused);
    this.seek.max = String(duration || 0);
    this.seek.valueAsNumber = currentTime;
    this.clock.textContent = minutes(currentTime);
    // The stage draws what the box sent a moment ago, so the box must run that far ahead of the sound.
    await api.POST("/api/playback", { body: { song: this.song.id, position: currentTime + DELAY, playing, rate: 1 } });
  }
}
