import { api, reply } from "../box/api";
import type { Settings } from "../box/schema";
import { type Style, STYLES } from "../box/terms";
import { el } from "../dom";
import { MOST_DANCERS } from "../theatre/looks";
import { avatarPicker } from "./avatar-picker";
import { backdropCard } from "./backdrop-card";
import { isOn, toggle, turn } from "./switch";
import { attempt, card, check, chip, reasonFor, tell } from "./widgets";
import { say } from "./words";

const MOST_OFFSET = 1000; // milliseconds either way
const OFFSET_STEP = 10;
const SYNC_TEST_MS = 120_000; // the box then ends it by itself

type Change = Partial<Omit<Settings, "styles">> & { styles?: Partial<Settings["styles"]> };

/** The settings that an operator changes during an evening. */
export function controls() {
  let changes: Promise<unknown> = Promise.resolve(); // one at a time, so that quick taps land in order
  function change(what: Change): void {
    changes = changes.then(() => api.PATCH("/api/settings", { body: what })).catch((error) => tell(reasonFor(error)));
  }

  const dancing = toggle("master", switchDancing, say("danceSwitch"));
  function switchDancing(on: boolean): void {
    turn(dancing, on);
    change({ dancing: on });
  }

  const styles = new Map(
    STYLES.map((style) => [style, toggle(`style ${style}`, (on) => switchStyle(style, on), say(style))]),
  );
  function switchStyle(style: Style, on: boolean): void {
    const isLastOn = [...styles.values()].filter(isOn).length === 1;
    if (!on && isLastOn) return tell(say("lastStyle"));
    turn(styles.get(style)!, on);
    change({ styles: { [style]: on } });
  }

  const counts = Array.from({ length: MOST_DANCERS }, (_, index) => String(index + 1));
  const dancers = el(
    "div",
    { className: "chips counts" },
    ...counts.map((count) => chip("dancers", count, () => change({ dancers: Number(count) }), count)),
  );
  const avatars = avatarPicker((avatar) => change({ avatar }));
  const backdrop = backdropCard(change);

  const reading = el("output");
  let sliding = false;
  const offset = el("input", {
    type: "range",
    min: String(-MOST_OFFSET),
    max: String(MOST_OFFSET),
    step: String(OFFSET_STEP),
    "aria-label": say("sync"),
    oninput: () => {
      sliding = true;
      slide(offset.valueAsNumber);
    },
    onchange: () => {
      sliding = false;
      change({ offset_ms: offset.valueAsNumber });
    },
  });
  function slide(milliseconds: number): void {
    offset.valueAsNumber = milliseconds;
    reading.textContent = `${milliseconds > 0 ? "+" : ""}${milliseconds} ms`;
  }
  function nudge(step: number, sign: string): HTMLElement {
    const onclick = () => {
      slide(Math.max(-MOST_OFFSET, Math.min(MOST_OFFSET, offset.valueAsNumber + step)));
      change({ offset_ms: offset.valueAsNumber });
    };
    return el("button", { onclick, "aria-label": `${sign}${OFFSET_STEP} ms` }, sign);
  }
  let testEnds = 0;
  const test = toggle("plain", (on) => attempt(runTest(on)), say("syncTest"));
  async function runTest(on: boolean): Promise<void> {
    await api.POST("/api/sync-test", { body: { on } });
    turn(test, on);
    clearTimeout(testEnds);
    testEnds = window.setTimeout(() => turn(test, false), SYNC_TEST_MS);
  }

  async function refresh(): Promise<void> {
    const before = changes;
    await before;
    const settings = await reply(api.GET("/api/settings"));
    await Promise.all([avatars.list(), backdrop.list()]);
    if (before !== changes) return; // already out of date
    turn(dancing, settings.dancing);
    styles.forEach((element, style) => turn(element, settings.styles[style]));
    check(dancers, String(settings.dancers));
    avatars.show(settings.avatar);
    backdrop.show(settings);
    if (!sliding) slide(settings.offset_ms);
  }

  return {
    refresh,
    dancing,
    styles: card("styles", el("div", { className: "styles" }, ...styles.values())),
    troupe: [card("dancers", dancers), avatars.element],
    backdrop: backdrop.element,
    sync: card(
      "sync",
      reading,
      el("div", { className: "row" }, nudge(-OFFSET_STEP, "−"), offset, nudge(OFFSET_STEP, "+")),
      test,
      el("small", {}, say("syncHint")),
    ),
  };
}
