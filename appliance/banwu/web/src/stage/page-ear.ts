import { api, reply } from "../box/api";
import { Refusal } from "../box/refusal";
import type { JukeboxNote } from "./jukebox-note";

const SEND_EVERY_MS = 100;
const MOST_SAMPLES = 60_000; // in one request, which keeps it under the box's limit; older ones are dropped
/** A browser's aids for speech would take the music out. */
const UNTOUCHED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
/** It runs on the browser's sound thread, so a slow frame loses no sound. */
const TAP = `registerProcessor("tap", class extends AudioWorkletProcessor {
  process([[mono]]) {
    if (mono) this.port.postMessage(mono.slice());
    return true;
  }
})`;
const MODES = {
  idle: "等待音乐 Waiting for music",
  live: "即兴跟跳 Dancing live",
  known: "认出了这首歌 This song is known",
};
const NO_SOUND = "浏览器没有给出声音 The browser gave no sound to listen to";
const SILENT_TAB = "请同时共享标签页的音频 Share the tab's sound too";
const BOX_REFUSES = "伴舞机不接收此页面的声音 The box takes no sound from this page";

export const microphone = () => navigator.mediaDevices.getUserMedia({ audio: UNTOUCHED });
export const sharedTab = () => navigator.mediaDevices.getDisplayMedia({ video: true, audio: UNTOUCHED });

/** Hands the box the sound of a microphone or a shared tab, for it to dance to. */
export class PageEar {
  private turn?: symbol; // each start has its own, so that a later one ends it

  constructor(
    private readonly note: JukeboxNote,
    private readonly showPicture: (stream: MediaStream | null) => void,
  ) {}

  stop(): void {
    if (!this.turn) return;
    this.turn = undefined;
    this.note.state("");
    this.showPicture(null);
  }

  /** It ends when it is stopped, or when the browser takes the sound away. */
  async listen(open: () => Promise<MediaStream>): Promise<void> {
    const turn = Symbol();
    this.turn = turn;
    const context = new AudioContext();
    let stream: MediaStream | undefined;
    try {
      stream = await open();
      if (this.turn === turn) await this.sendAll(stream, context, turn);
    } catch (error) {
      this.note.mention(error instanceof Refusal ? BOX_REFUSES : NO_SOUND);
    } finally {
      if (this.turn === turn) this.stop();
      stream?.getTracks().forEach((track) => track.stop());
      await context.close();
    }
  }

  private async sendAll(stream: MediaStream, context: AudioContext, turn: symbol): Promise<void> {
    const [track] = stream.getAudioTracks();
    if (!track) return this.note.mention(SILENT_TAB);
    const pictures = stream.getVideoTracks();
    if (pictures.length) this.showPicture(new MediaStream(pictures));
    const blocks = await tap(context, stream);
    let words = MODES.idle;
    while (this.turn === turn && track.readyState === "live") {
      this.note.state(pictures.length ? "" : words); // over a video they would be in the way
      await new Promise((resolve) => setTimeout(resolve, SEND_EVERY_MS));
      words = await send(joined(blocks.splice(0)), context.sampleRate).then((mode) => MODES[mode], outlastOutage);
    }
  }
}

/** The stage says when the box is away, and listening goes on when it is back. */
function outlastOutage(error: unknown): string {
  if (error instanceof Refusal && error.code === "offline") return "";
  throw error;
}

/** The list that is returned grows as sound comes. */
async function tap(context: AudioContext, stream: MediaStream): Promise<Float32Array[]> {
  await context.audioWorklet.addModule(URL.createObjectURL(new Blob([TAP], { type: "text/javascript" })));
  const node = new AudioWorkletNode(context, "tap", { channelCount: 1, channelCountMode: "explicit" });
  const blocks: Float32Array[] = [];
  node.port.onmessage = ({ data }: MessageEvent<Float32Array>) => blocks.push(data);
  context.createMediaStreamSource(stream).connect(node).connect(context.destination); // the tap puts out silence
  return blocks;
}

function joined(blocks: Float32Array[]): Float32Array<ArrayBuffer> {
  return Float32Array.from(blocks.flatMap((block) => [...block]).slice(-MOST_SAMPLES));
}

async function send(samples: Float32Array<ArrayBuffer>, rate: number): Promise<keyof typeof MODES> {
  const sending = api.POST("/api/sound", {
    params: { query: { rate } },
    headers: { "Content-Type": "application/octet-stream" },
    body: new Blob([samples]),
    bodySerializer: (sound) => sound,
  });
  return (await reply(sending)).mode;
}
