/** The box's HTTP API, as docs/http.md describes it. */
import { type Credential, credentialHeaders, holdsCredential, keepCredential, role } from "./credential";
import { Refusal } from "./refusal";
import type { Timeline } from "./timeline";
import type { Mode, Style } from "./wire";

export interface Song {
  id: string;
  title: string;
  artist: string;
  path: string;
  state?: "new" | "heard" | "failed";
  error?: string | null;
}

export interface Playback {
  song: Song | null;
  mode: Mode;
  position: number;
  error: string | null;
}

export interface Entry {
  song: Song;
  state: "preparing" | "ready" | "failed";
  error: string | null;
}

export interface Now {
  playback: Playback;
  timeline: Timeline | null;
  queue: Entry[];
}

export interface Settings {
  dancing: boolean;
  styles: Record<Style, boolean>;
  dancers: number;
  offset_ms: number;
  avatar: string;
}

export interface Status {
  version: string;
  demo: boolean;
  pack: string;
  uptime: number;
  playback: Playback;
  queue: Entry[];
  library: { songs: number; heard: number; failed: number; scanning: boolean };
  precompute: {
    state: "working" | "done" | "waiting" | "hub" | "off";
    song: string | null;
    seconds_left: number | null;
  };
  health: { fps: number; memory_mb: number; disk_free_mb: number; websockets: number };
  problems: { code: string; what: string; fix: string }[];
}

async function send(method: string, route: string, body?: object): Promise<Response> {
  const headers = credentialHeaders();
  if (!(body instanceof Blob)) headers["Content-Type"] = "application/json";
  const payload = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(`/api/${route}`, { method, headers, body: payload }).catch(() => {
    throw new Refusal("offline", "the box does not answer");
  });
  if (response.ok) return response;
  const { code, error } = (await response.json()) as { code: string; error: string };
  throw new Refusal(code, error);
}

/** Trade the one-time code in the page's address, if there is one, for a credential. */
async function pair(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get("pair");
  if (!code) return;
  history.replaceState(null, "", location.pathname + location.search);
  const response = await send("POST", "pair", { code, role });
  keepCredential((await response.json()) as Credential);
}

/** Settles once the page has whatever credential it is going to get, with the reason if pairing has failed. */
export const pairing: Promise<Error | undefined> = pair().then(
  () => undefined,
  (error: Error) => error,
);

/** A refusal with the code `shut_out` means that the box no longer honours this browser's credential. */
export async function request(method: string, route: string, body?: object): Promise<Response> {
  const pairingFailure = await pairing;
  return send(method, route, body).catch((error: unknown) => {
    if (!(error instanceof Refusal && error.code === "token")) throw error;
    throw pairingFailure ?? (holdsCredential() ? new Refusal("shut_out", error.message) : error);
  });
}

export async function api<Reply>(method: string, route: string, body?: object): Promise<Reply> {
  return (await (await request(method, route, body)).json()) as Reply;
}

export function findSongs(query: Record<string, string>): Promise<{ total: number; songs: Song[] }> {
  return api("GET", `songs?${new URLSearchParams(query).toString()}`);
}
