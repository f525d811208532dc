/**
 * The one source of what the box is doing. Every card follows it, and keeps no copy of its own:
 *
 *     follow(({ settings }) => turn(dancing, settings.dancing));
 *
 * Changes go through ./saving.ts.
 */
import { abandonRequests, api, reply } from "../box/api";
import { Refusal } from "../box/refusal";
import type { Now, Settings, Status } from "../box/schema";

export interface BoxState {
  status: Status;
  now: Now;
  settings: Settings;
}
/** The state as it will be once a change has been saved. */
export type Expectation = (state: BoxState) => BoxState;

const POLL_MS = 1000; // from one answer to the next question
const TICK_MS = 250; // waiting is counted in ticks, so that a phone that is busy or asleep does not blame the box
const LATE_MS = 1500; // with POLL_MS, a box that hangs shows within 3 s
const LOST_MS = 6000; // every open request is then given up
const LIST_SECONDS = 2;

const followers: ((state: BoxState) => void)[] = [];
const pending = new Set<Expectation>();
let known: BoxState | undefined;
let savedChanges = 0;
let lost: Error | undefined;
let wake = (): void => undefined;

/** Call `show` after each answer of the box, and whenever a change begins or ends. Pending changes are included. */
export function follow(show: (state: BoxState) => void): void {
  followers.push(show);
}

/**
 * Follow something that has a route of its own. `load` runs again when `keyOf` gives another value, and never twice at
 * once. A key of null means that it is not wanted now. After a failure it is tried again with the next answer.
 */
export function followWith(
  keyOf: (state: BoxState) => unknown,
  load: (state: BoxState) => Promise<unknown>,
  failed: (error: unknown) => void,
): void {
  let loadedKey: string | undefined;
  let isLoading = false;
  follow((state) => {
    const key = JSON.stringify(keyOf(state));
    if (isLoading || key === "null" || key === loadedKey) return;
    isLoading = true;
    void load(state)
      .then(() => (loadedKey = key), failed)
      .finally(() => (isLoading = false));
  });
}

/** A key for `followWith` that changes every so many seconds. */
export function every(seconds: number): number {
  return Math.floor(performance.now() / 1000 / seconds);
}

/** Keep a list of things to choose from up to date. While the box cannot give it, the last one stays. */
export function keepListed(load: () => Promise<unknown>): void {
  followWith(() => every(LIST_SECONDS), load, console.warn);
}

/** Show the state again, as when a card comes into sight. */
export function redraw(): void {
  if (!known) return;
  const state = [...pending].reduce((before, expect) => expect(before), known);
  for (const show of followers) show(state);
}

/** Show a change before the box has it. The function that is returned keeps it or puts it back. */
export function assume(expect: Expectation): (wasSaved: boolean) => void {
  pending.add(expect);
  redraw();
  return (wasSaved) => {
    pending.delete(expect);
    if (wasSaved && known) {
      known = expect(known);
      savedChanges++;
    }
    redraw();
    wake();
  };
}

/** Why the box cannot be asked anything just now, if that is so. */
export function lostBecause(): Error | undefined {
  return lost;
}

/** Ask the box for as long as the page lives. `showTrouble` is told why the state may be out of date, or nothing. */
export async function keepAsking(showTrouble: (trouble?: Error) => void): Promise<never> {
  document.addEventListener("visibilitychange", () => wake());
  for (;;) {
    const savedBefore = savedChanges;
    const state = document.hidden ? undefined : await ask(showTrouble);
    const isOutOfDate = savedChanges !== savedBefore;
    if (isOutOfDate) continue;
    if (state) {
      known = state;
      setTimeout(redraw); // a card that throws must not end the asking
    }
    await new Promise<void>((resolve) => {
      wake = resolve;
      setTimeout(resolve, POLL_MS);
    });
  }
}

async function ask(showTrouble: (trouble?: Error) => void): Promise<BoxState | undefined> {
  let waitedMs = 0;
  const watchdog = setInterval(() => {
    waitedMs += TICK_MS;
    if (waitedMs === LATE_MS && !lost) showTrouble(new Refusal("offline", "the box is late"));
    if (waitedMs === LOST_MS) abandonRequests();
  }, TICK_MS);
  try {
    const [status, now, settings] = await Promise.all([
      reply(api.GET("/api/status")),
      reply(api.GET("/api/now")),
      reply(api.GET("/api/settings")),
    ]);
    lost = undefined;
    return { status, now, settings };
  } catch (error) {
    lost = error as Error;
    return undefined;
  } finally {
    clearInterval(watchdog);
    showTrouble(lost);
  }
}
