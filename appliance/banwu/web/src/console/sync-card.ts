/** Putting the dance in time with the sound. */
import { api } from "../box/api";
import { el } from "../dom";
import { follow } from "./live";
import { changes, changeSettings } from "./saving";
import { toggle, turn } from "./switch";
import { card } from "./widgets";
import { say } from "./words";

const MOST_OFFSET = 1000; // milliseconds either way
const OFFSET_STEP = 10;

export function syncCard(): HTMLElement {
  const reading = el("output");
  let offset = 0;
  let isSliding = false;
  const slider = el("input", {
    type: "range",
    min: String(-MOST_OFFSET),
    max: String(MOST_OFFSET),
    step: String(OFFSET_STEP),
    "aria-label": say("sync"),
    oninput: () => {
      isSliding = true;
      showOffset(slider.valueAsNumber);
    },
    onchange: () => saveOffset(slider.valueAsNumber),
    onpointerup: () => setTimeout(() => (isSliding = false)), // a slide that ends where it began sends no change
  });
  const test = toggle("plain", switchTest, say("syncTest"));
  const element = card(
    "sync",
    reading,
    el("div", { className: "row" }, nudge(-OFFSET_STEP, "−"), slider, nudge(OFFSET_STEP, "+")),
    test,
    el("small", {}, say("syncHint")),
  );

  function showOffset(milliseconds: number): void {
    offset = slider.valueAsNumber = milliseconds;
    reading.textContent = `${milliseconds > 0 ? "+" : ""}${milliseconds} ms`;
  }

  function saveOffset(milliseconds: number): void {
    isSliding = false;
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
    if (!isSliding) showOffset(settings.offset_ms);
    turn(test, status.sync_test);
  });
  return element;
}
