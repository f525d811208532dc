import { api } from "../box/api";
import { audioAddress } from "../box/credential";
import type { Song } from "../box/schema";
import { el, minutes, repeat } from "../dom";
import { JukeboxNote } from "./jukebox-note";
import { DELAY } from "./live";
import { microphone, PageEar, sharedTab } from "./page-ear";
import { type Cue, Playlist } from "./playlist";
import { SongDrawer } from "./song-drawer";

const REPORT_EVERY = 0.25; // seconds
const MOST_BREAKS = 2; // times that a song's sound may break off in a row before the song is blamed
const [PLAY, PAUSE] = ["播放 Play", "暂停 Pause"];

/** In the demo the page is the player: it plays the songs' sound, and tells the box the time. */
export class Jukebox {
  // A video element, because a browser that forbids sound before a click still lets one of those play muted.
  private readonly audio = el("video", { className: "sound", playsInline: true, hidden: true });
  private readonly note = new JukeboxNote();
  private readonly playlist = new Playlist(this.note, (cue) => this.begin(cue));
  private readonly drawer = new SongDrawer((song) => this.pick(song));
  private readonly toggle = el("button", { onclick: () => this.playOrPause() }, PLAY);
  private readonly seek = el("input", {
    type: "range",
    step: "any",
    value: "0",
    "aria-label": "进度 Position",
    oninput: () => (this.audio.currentTime = this.seek.valueAsNumber),
  });
  private readonly clock = el("small");
  private readonly soundOn = el(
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
      this.drawer.opener,
      this.toggle,
      el("button", { onclick: () => this.next() }, "下一首 Next"),
      el("button", { onclick: () => this.stop() }, "停止 Stop"),
      this.seek,
      this.clock,
      el("a", { href: "/console", target: "_blank" }, "控制台 Console"),
    ),
    el("div", { className: "under-bar" }, this.note.element, this.drawer.element),
    this.soundOn,
    this.audio,
  );
  private readonly ear: PageEar;
  private song?: Song; // the last to have begun
  private isOn = false; // whether this page's song is the box's song
  private wantsSound = true; // false after Pause, whatever has become of the sound meanwhile
  private boxIsBehind = false; // whether the box has yet to hear of a pause, a seek or a stop
  private breaks = 0;

  /** `showTab` is given the picture of a browser tab that is danced to, and null when that ends. */
  constructor(showTab: (stream: MediaStream | null) => void) {
    this.ear = new PageEar(this.note, showTab);
    this.drawer.element.prepend(
      el(
        "div",
        { className: "by-ear" },
        el("small", {}, "跟着正在放的音乐跳 Dance to what is playing"),
        el("button", { onclick: () => this.listenTo(microphone) }, "麦克风 Microphone"),
        el("button", { onclick: () => this.listenTo(sharedTab) }, "另一个标签页 Another tab"),
      ),
    );
    for (const change of ["playing", "pause", "seeked", "waiting"]) {
      this.audio.addEventListener(change, () => this.isOn && this.reportNow());
    }
    const otherTabs = new BroadcastChannel("jukebox"); // two players would fight over the box's clock
    otherTabs.onmessage = () => this.letGo();
    this.audio.onplay = () => otherTabs.postMessage("playing");
    this.audio.oncanplaythrough = () => (this.breaks = 0);
    this.audio.onended = () => this.next();
    this.audio.onerror = () => this.recover();
    repeat(
      REPORT_EVERY,
      () => this.report(),
      () => undefined, // the stage already says when the box is away
    );
    this.playlist.resume();
  }

  /** A box that has restarted knows of no song. */
  boxIsBack(): void {
    if (this.isOn) this.reportNow();
  }

  private pick(song: Song): void {
    this.note.mention("");
    const carryOn = () => this.audio.ended && this.next();
    this.playlist.cue({ song, position: 0 }, carryOn);
  }

  private next(): void {
    this.playlist.after(this.song);
  }

  private playOrPause(): void {
    if (!this.isOn) return this.song ? this.pick(this.song) : this.next();
    if (!this.wantsSound) return this.play();
    this.wantsSound = false;
    this.audio.pause();
    this.showControls();
  }

  private stop(): void {
    this.letGo();
    this.reportNow();
  }

  /** Fall silent, and leave the box's clock to somebody else. */
  private letGo(): void {
    this.playlist.cancel();
    this.ear.stop();
    this.isOn = this.boxIsBehind = false;
    this.soundOn.hidden = true;
    this.audio.pause();
    this.showControls();
  }

  private listenTo(source: () => Promise<MediaStream>): void {
    this.drawer.open(false);
    this.stop();
    void this.ear.listen(source);
  }

  private begin({ song, position }: Cue): void {
    const isRecovery = Boolean(this.audio.error) && song.id === this.song?.id;
    if (!isRecovery) {
      this.breaks = 0;
      this.wantsSound = true;
    }
    this.ear.stop();
    this.song = song;
    this.isOn = true;
    this.audio.src = audioAddress(song.id);
    this.audio.currentTime = Math.max(position, 0);
    if (this.wantsSound) this.play();
    this.showControls();
  }

  /** The sound breaks off when the box goes away, so the song is first tried again from where it was. */
  private recover(): void {
    const { song } = this;
    if (!song || !this.isOn) return;
    this.breaks += 1;
    if (this.breaks <= MOST_BREAKS) {
      this.playlist.cue({ song, position: this.audio.currentTime }, () => this.next());
      return;
    }
    this.playlist.giveUp(song);
    this.next();
  }

  private play(): void {
    this.wantsSound = true;
    this.soundOn.hidden = true;
    this.audio.muted = false;
    this.showControls();
    this.audio.play().catch((error: Error) => {
      if (error.name !== "NotAllowedError") return; // another song took over, or `recover` sees to it
      this.soundOn.hidden = false;
      this.soundOn.focus();
      this.audio.muted = true;
      this.audio.play().catch(() => undefined); // where even that is forbidden, the button starts the song
    });
  }

  private showControls(): void {
    const position = this.isOn ? this.audio.currentTime : 0;
    this.toggle.textContent = this.isOn && this.wantsSound ? PAUSE : PLAY;
    this.seek.disabled = !this.isOn;
    this.seek.max = String(this.audio.duration || 0);
    this.seek.valueAsNumber = position;
    this.clock.textContent = minutes(position);
  }

  private reportNow(): void {
    this.boxIsBehind = true;
    this.report().catch(() => undefined); // the next round tries again
  }

  private async report(): Promise<void> {
    const { currentTime, paused, seeking, readyState } = this.audio;
    if (paused && !this.boxIsBehind) return;
    this.showControls();
    this.boxIsBehind = false;
    const playing = !paused && !seeking && readyState >= HTMLMediaElement.HAVE_FUTURE_DATA;
    // The stage draws what the box sent a moment ago, so the box must run that far ahead of the sound.
    const body = { song: this.song?.id, position: currentTime + DELAY, playing, rate: 1 };
    try {
      await (this.isOn ? api.POST("/api/playback", { body }) : api.POST("/api/playback/stop"));
    } catch (error) {
      this.boxIsBehind = true;
      throw error;
    }
  }
}
