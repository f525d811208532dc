import type { Stage } from "../box/schema";
import { el } from "../dom";
import type { FromPicture } from "../picture/messages";
import { MpvOverlay } from "./mpv-overlay";
import { SongVideo } from "./song-video";

/** Whose picture the dancers are over. `framing` is that of picture.html, and `tab` that of a shared browser tab. */
export type Picture = "song" | "tab" | "framing" | "mpv";

/** The pictures that can be behind the dancers, and which of them is. */
export class Backdrop {
  readonly song = new SongVideo();
  readonly mpv = new MpvOverlay();
  readonly tab = el("video", { className: "picture", autoplay: true, muted: true, playsInline: true, hidden: true });
  stage?: Stage; // the latest that the box has said
  framing: FromPicture = { showing: false, frameGap: 0 };

  /** None means the full stage. */
  get picture(): Picture | undefined {
    const chosen = this.stage?.backdrop;
    if (this.framing.showing) return "framing";
    if (chosen === "mpv" && this.mpv.window) return "mpv";
    if (chosen === "song" && this.tab.srcObject) return "tab";
    if (chosen === "song" && this.song.ready) return "song";
    return undefined;
  }

  /** Whether the settings ask for a picture that only picture.html shows. */
  get needsFraming(): boolean {
    return this.stage?.backdrop === "grabber" || this.stage?.backdrop === "pikaraoke";
  }

  followSong(song: string | undefined): void {
    this.song.choose(this.stage?.backdrop === "song" ? song : undefined);
  }

  showPicture(): void {
    this.song.element.hidden = this.picture !== "song";
    this.tab.hidden = this.picture !== "tab";
  }
}
