/** The phone's link to the room, by the routes of docs/guests.md. */
import type { Room } from "../box/schema";
import { isPhrase, type Phrase } from "./words";

const POLL_MS = 1000; // from one answer to the next question, so that phones see each other's taps
const PATIENCE_MS = 4000;

export type Control = Room["controls"][number];
type Answer = { room: Room } | { refusal: Phrase };

export interface Screen {
  /** The room includes this phone's taps that are still on their way. */
  showRoom(room: Room): void;
  /** Why the room may be out of date, or nothing once it is not. */
  showTrouble(trouble?: Phrase): void;
}

const code = new URLSearchParams(location.search).get("party") ?? "";

export function addressOf(route: string): string {
  return `/api/${route}?party=${encodeURIComponent(code)}`;
}

async function call(route: string, body?: object): Promise<Answer> {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), PATIENCE_MS);
  try {
    const sending = body && { method: "POST", body: JSON.stringify(body) };
    const response = await fetch(addressOf(route), { ...sending, signal: abort.signal });
    if (response.ok) return { room: (await response.json()) as Room };
    const refused = (await response.json()) as { code: string };
    return { refusal: isPhrase(refused.code) ? refused.code : "invalid" };
  } catch {
    return { refusal: "offline" };
  } finally {
    clearTimeout(timer);
  }
}

export class Link {
  private room?: Room;
  private pending: Partial<Room>[] = [];
  private lastTap: Promise<unknown> = Promise.resolve();
  private answeredTaps = 0;
  private isLost = false;

  constructor(private readonly screen: Screen) {}

  /** Ask until the party is over. */
  async follow(): Promise<void> {
    for (;;) {
      if (!document.hidden) {
        const answeredBefore = this.answeredTaps;
        const answer = await call("room");
        const isOutOfDate = this.answeredTaps !== answeredBefore;
        if (!isOutOfDate) this.receive(answer);
        if ("refusal" in answer && answer.refusal === "party_over") return this.receive(answer);
      }
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  /** Taps are sent in turn. `expected` shows at once, and is put back if the tap is refused. Resolves to why it was. */
  tap(control: Control, body: object = {}, expected: Partial<Room> = {}): Promise<Phrase | undefined> {
    this.pending.push(expected);
    this.redraw();
    const answered = this.lastTap.then(async () => {
      // Taps that piled up while the box was away must not all land when it is back.
      const answer: Answer = this.isLost ? { refusal: "offline" } : await call(control, body);
      this.answeredTaps++;
      this.pending.shift();
      this.receive(answer);
      return "refusal" in answer ? answer.refusal : undefined;
    });
    this.lastTap = answered;
    return answered;
  }

  private receive(answer: Answer): void {
    const refusal = "refusal" in answer ? answer.refusal : undefined;
    if ("room" in answer) this.room = answer.room;
    this.isLost = refusal === "offline";
    this.redraw();
    this.screen.showTrouble(this.isLost || refusal === "party_over" || !this.room ? refusal : undefined);
  }

  private redraw(): void {
    if (this.room) this.screen.showRoom(Object.assign({}, this.room, ...this.pending) as Room);
  }
}
