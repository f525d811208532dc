import { MathUtils } from "three";
import { api } from "../box/api";
import { el } from "../dom";

const PIECE_SECONDS = 4;
const PIECES_AHEAD = 2; // beyond the one that is showing; the box's worker may be busy with a dance
const KEPT_SECONDS = 20; // behind the one that is showing, so that a long song takes no more memory than a short one
const CODEC = 'video/mp4; codecs="avc1.42E01F"';
const RETRY_MS = 1000;
const LONGEST_DRIFT = 0.3; // seconds; further off, the picture jumps to its place
const UNSEEN_DRIFT = 0.015; // seconds, which is under half a frame
const CATCH_UP = 2; // how much faster it plays for each second that it is behind
const MOST_HURRY = 0.3;
const SLOWEST_RATE = 0.25;

/** The picture of the song that is on, without its sound, kept in time with the box. */
export class SongVideo {
  readonly element = el("video", { className: "picture", muted: true, playsInline: true, hidden: true });
  private reel?: Reel;

  /** Whether the song has a picture, and it has begun to show. */
  get ready(): boolean {
    return Boolean(this.reel?.hasShown) && !this.element.error;
  }

  choose(song: string | undefined): void {
    if (song === this.reel?.song) return;
    this.reel = song ? new Reel(song, this.element) : undefined;
    if (song) return;
    this.element.removeAttribute("src");
    this.element.load();
  }

  /** The song is at `time`, and moves on by `rate` seconds each second. */
  keepTime(time: number, rate: number): void {
    const { element: video, reel } = this;
    const wanted = Math.max(time, 0);
    reel?.loadAround(wanted);
    if (!reel?.holds(wanted)) return video.pause();
    if (video.seeking) return;

    const behind = wanted - video.currentTime;
    const playing = rate >= SLOWEST_RATE && time >= 0;
    if (Math.abs(behind) > (playing ? LONGEST_DRIFT : UNSEEN_DRIFT)) video.currentTime = wanted;
    reel.hasShown ||= video.readyState >= HTMLMediaElement.HAVE_CURRENT_DATA;
    if (!playing) return video.pause();
    const hurry = Math.abs(behind) > UNSEEN_DRIFT ? MathUtils.clamp(CATCH_UP * behind, -MOST_HURRY, MOST_HURRY) : 0;
    video.playbackRate = rate * (1 + hurry);
    if (video.paused) video.play().catch(() => undefined); // a pause or another song has overtaken it
  }
}

/** One song's picture, fetched from the box a piece at a time. */
class Reel {
  hasShown = false;
  private readonly source = new MediaSource();
  private buffer?: SourceBuffer;
  private loading = false;
  private readonly blank = new Set<number>(); // pieces for which the box has no picture

  constructor(
    readonly song: string,
    video: HTMLVideoElement,
  ) {
    const address = URL.createObjectURL(this.source);
    const open = () => {
      URL.revokeObjectURL(address);
      this.source.duration = Infinity;
      this.buffer = this.source.addSourceBuffer(CODEC);
    };
    this.source.addEventListener("sourceopen", open, { once: true });
    if (MediaSource.isTypeSupported(CODEC)) video.src = address;
  }

  holds(time: number): boolean {
    if (!this.buffer || this.source.readyState !== "open") return false;
    const { buffered } = this.buffer;
    const ranges = Array.from({ length: buffered.length }, (_, index) => [buffered.start(index), buffered.end(index)]);
    return ranges.some(([start, end]) => start <= time && time < end);
  }

  loadAround(time: number): void {
    if (this.loading || !this.buffer || this.source.readyState !== "open") return;
    const current = Math.floor(time / PIECE_SECONDS);
    if (this.blank.has(current)) {
      this.hasShown = false;
      return;
    }
    const coming = Array.from({ length: PIECES_AHEAD + 1 }, (_, ahead) => current + ahead);
    const piece = coming.find((each) => !this.blank.has(each) && !this.holds((each + 0.5) * PIECE_SECONDS));
    if (piece === undefined) return;
    this.loading = true;
    void this.load(this.buffer, piece, time)
      .catch(() => new Promise((resolve) => setTimeout(resolve, RETRY_MS)))
      .finally(() => (this.loading = false));
  }

  private async load(buffer: SourceBuffer, piece: number, time: number): Promise<void> {
    const query = { song: this.song, piece };
    const { data } = await api.GET("/api/now/picture", { params: { query }, parseAs: "arrayBuffer" });
    if (!data?.byteLength) return void this.blank.add(piece);
    if (time > KEPT_SECONDS) await updated(buffer, () => buffer.remove(0, time - KEPT_SECONDS));
    buffer.timestampOffset = piece * PIECE_SECONDS;
    await updated(buffer, () => buffer.appendBuffer(data));
  }
}

function updated(buffer: SourceBuffer, update: () => void): Promise<unknown> {
  return new Promise((resolve) => {
    buffer.addEventListener("updateend", resolve, { once: true });
    update();
  });
}
