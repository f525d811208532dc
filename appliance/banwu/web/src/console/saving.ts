/** Sending changes to the box. Each is pending, and then saved, or failed and put back; its card says which. */
import { api } from "../box/api";
import { Refusal } from "../box/refusal";
import type { Settings } from "../box/schema";
import { assume, type Expectation, lostBecause } from "./live";
import { reasonFor, tell } from "./widgets";
import { say } from "./words";

type Switches = "styles" | "guest_controls"; // a change names only the switches that it turns
export type SettingsChange = Partial<Omit<Settings, Switches>> & { [Name in Switches]?: Partial<Settings[Name]> };
type Progress = "pending" | "saved" | "failed";

const SHOWN_MS = { saved: 2500, failed: 15_000 };

const latestMark = new WeakMap<HTMLElement, object>();

/** Changes that must land in the order in which they were made. A slow one holds up no other queue. */
export class ChangeQueue {
  private last: Promise<unknown> = Promise.resolve();

  /**
   * `place` is the card or switch that shows the progress. `expect` shows the change in the live state meanwhile.
   * Resolves to whether the change was saved; the reader has been told why if it was not.
   */
  save(place: HTMLElement, send: () => Promise<unknown>, expect: Expectation = (state) => state): Promise<boolean> {
    const finishMark = markPending(place);
    const settle = assume(expect);
    const saved = this.last.then(() => tryToSend(send));
    this.last = saved;
    return saved.then((wasSaved) => {
      finishMark(wasSaved ? "saved" : "failed");
      settle(wasSaved);
      return wasSaved;
    });
  }
}

/** For all that is quick: settings, the queue, devices. */
export const changes = new ChangeQueue();

export function changeSettings(place: HTMLElement, change: SettingsChange): void {
  void changes.save(
    place,
    () => api.PATCH("/api/settings", { body: change }),
    ({ settings, ...rest }) => ({
      ...rest,
      settings: {
        ...settings,
        ...change,
        styles: { ...settings.styles, ...change.styles },
        guest_controls: { ...settings.guest_controls, ...change.guest_controls },
      } as Settings,
    }),
  );
}

/** Nothing is sent to a box that is lost, which might act on it long after the reader was told that it had failed. */
async function tryToSend(send: () => Promise<unknown>): Promise<boolean> {
  const lost = lostBecause();
  if (lost) {
    tell(`${say("change.failed")} · ${reasonFor(lost)}`);
    return false;
  }
  try {
    await send();
    return true;
  } catch (error) {
    const wasUnanswered = error instanceof Refusal && error.code === "offline";
    tell(wasUnanswered ? say("unanswered") : `${say("change.failed")} · ${reasonFor(error)}`);
    return false;
  }
}

/** Of several changes in one place, the latest has the mark. */
function markPending(place: HTMLElement): (outcome: "saved" | "failed") => void {
  const own = {};
  latestMark.set(place, own);
  function mark(progress: Progress | null): void {
    if (latestMark.get(place) !== own) return;
    place.setAttribute("aria-busy", String(progress === "pending"));
    place.dataset.change = progress ?? "";
    place.dataset.note = progress ? say(`change.${progress}`) : "";
  }
  mark("pending");
  return (outcome) => {
    mark(outcome);
    setTimeout(() => mark(null), SHOWN_MS[outcome]);
  };
}
