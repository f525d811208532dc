/** The box's WebSocket messages, as docs/wire.md describes them. OpenAPI does not cover WebSockets. */
import { decode } from "@msgpack/msgpack";
import { credentialProtocols } from "./credential";
import { Refusal } from "./refusal";
import type { Notice, Playback, Room, SyncTest } from "./schema";

export interface Skeleton {
  type: "skeleton";
  bones: string[];
  parents: number[];
  offsets: number[][];
  channels: string[];
}

export interface Pose {
  hips: number[];
  rotations: number[];
  channels: number[];
}

export interface Lights {
  background: string;
  primary: string;
  secondary: string;
  energy: number;
  punch: number;
  pulse: number | null;
  shortest_gap: number;
}

/** What the stage shows at one instant. */
export interface Moment {
  clock: number;
  time: number | null;
  dancers: Pose[];
  lights: Lights;
}

/** A live frame takes its lights from the state before it. */
export interface Frame extends Omit<Moment, "lights"> {
  type: "frame";
  rate: number; // seconds of the song for each second of the clock
}

export interface Tap {
  number: number;
  control: Room["controls"][number];
  value: boolean | number | string | null;
}

export interface State {
  type: "state";
  mode: Playback["mode"];
  song: { id: string; title: string; artist: string } | null;
  revision: number;
  lights: Lights;
  avatar: string;
  offset_ms: number;
  notice: Notice | null;
  sync_test: SyncTest | null;
  taps: Tap[];
  celebration: "cheer" | "birthday" | null;
}

export type Message = Skeleton | Frame | State;

const RETRY_MS = 1000;
const SILENCE_MS = 5000; // a pulled cable closes no socket, so silence must

export function openSocket(path: string): WebSocket {
  const socket = new WebSocket(new URL(path, location.href.replace(/^http/, "ws")), credentialProtocols());
  socket.binaryType = "arraybuffer";
  return socket;
}

/** Hear the box for as long as the page lives, through restarts and lost networks. */
export function subscribe(receive: (message: Message) => void, lost: () => void): void {
  const socket = openSocket("/ws");
  let heard = true;
  const watchdog = setInterval(() => {
    if (!heard) hangUp();
    heard = false;
  }, SILENCE_MS);
  function hangUp(): void {
    clearInterval(watchdog);
    socket.onmessage = socket.onclose = null;
    socket.close();
    lost();
    setTimeout(() => subscribe(receive, lost), RETRY_MS);
  }
  socket.onclose = hangUp;
  socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
    heard = true;
    receive(decode(data) as Message);
  };
}

/** The box's skeleton, for a page that wants no frames. */
export function fetchSkeleton(): Promise<Skeleton> {
  return new Promise((resolve, reject) => {
    const socket = openSocket("/ws");
    socket.onclose = () => reject(new Refusal("offline", "the box closed the connection"));
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      const message = decode(data) as Message;
      if (message.type !== "skeleton") return;
      resolve(message);
      socket.close();
    };
  });
}
