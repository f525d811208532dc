/** Putting the dance in time with the sound. */
import { api } from "../box/api";
import { el } from "../dom";
import { follow } from "./live";
import { changes, changeSettings } from "./saving";
import { slider } from "./slider";
import { toggle, turn } from "./switch";
import { card } from "./widgets";
import { say } from "./words";

const MOST_OFFSET = 1000; // milliseconds either way
const OFFSET_STEP = 10;

export function syncCard(): HTMLElement {
  const reading = el("output");
  let offset = 0;
  const offsetSlider = slider(say("sync"), [-MOST_OFFSET, MOST_OFFSET, OFFSET_STEP], {
    moved: showOffset,
    released: saveOffset,
  });
  const test = toggle("plain", switchTest, say("syncTest"));
  const element = card(
    "sync",
    reading,
    el("div", { className: "row" }, nudge(-OFFSET_STEP, "−"), offsetSlider.element, nudge(OFFSET_STEP, "+")),
    test,
    el("small", {}, say("syncHint")),
  );

  function showOffset(milliseconds: number): void {
    offset = milliseconds;
    reading.textContent = `${milliseconds > 0 ? "+" : ""}${milliseconds} ms`;
  }

  function saveOffset(milliseconds: number): void {
    changeSettings(element, { offset_ms: Math.max(-MOST_OFFSET, Math.min(MOST_OFFSET, milliseconds)) });
  }

  function nudge(step: number, sign: string): HTMLElement {
    return el("button", { onclick: () => saveOffset(offset + step), "aria-label": `${sign}${OFFSET_STEP} ms` }, sign);
  }

  function switchTest(on: boolean): void {
    void changes.save(
      element,
      () => api.POST("/api/sync-test", { body: { on } }),
      (state) => ({ ...state, status: { ...state.status, sync_test: on } }),
    );
  }

  follow(({ settings, status }) => {
    showOffset(offsetSlider.show(settings.offset_ms));
    turn(test, status.sync_test);
  });
  return element;
}
