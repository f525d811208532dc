import { api, reply } from "../box/api";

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

export const microphone = () => navigator.mediaDevices.getUserMedia({ audio: UNTOUCHED });
export const sharedTab = () => navigator.mediaDevices.getDisplayMedia({ video: true, audio: UNTOUCHED });

/** Hands the box the sound of a microphone or a shared tab, for it to dance to. */
export class PageEar {
  private turn?: symbol; // each start has its own, so that a later one ends it

  constructor(private readonly tell: (words: string) => void) {}

  get listening(): boolean {
    return this.turn !== undefined;
  }

  stop(): void {
    this.turn = undefined;
  }

  /** It ends when it is stopped, or when the browser takes the sound away. */
  async listen(open: () => Promise<MediaStream>): Promise<void> {
    const turn = Symbol();
    this.turn = turn;
    const context = new AudioContext();
    let stream: MediaStream | undefined;
    try {
      stream = await open();
      const [track] = stream.getAudioTracks();
      if (!track) throw new Error("请同时共享标签页的音频 · Share the tab's sound too");
      const blocks = await tap(context, stream);
      await api.POST("/api/playback/stop");
      this.tell(MODES.idle);
      while (this.turn === turn && track.readyState === "live") {
        await new Promise((resolve) => setTimeout(resolve, SEND_EVERY_MS));
        this.tell(MODES[await send(joined(blocks.splice(0)), context.sampleRate)]);
      }
      this.tell("");
    } finally {
      if (this.turn === turn) this.stop();
      stream?.getTracks().forEach((track) => track.stop());
      await context.close();
    }
  }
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
