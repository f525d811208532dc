/** Stepping through a song's takes, and undoing its takes and corrections. */
import type { Version } from "../box/schema";
import { el } from "../dom";
import type { OpenSong } from "./open-song";
import { button } from "./widgets";
import { type Phrase, say, sayWith } from "./words";

const FIELD_NAMES: Record<string, Phrase> = {
  take: "take",
  style: "style",
  tempo: "tempo",
  meter: "meter",
  downbeat: "downbeat",
  sections: "sections",
};

interface Step {
  field: string;
  before: unknown;
}

/** The latest change that has not been taken back, from a history that has the newest value first. */
function lastStep(history: Version[]): Step | undefined {
  const values = new Map<string, unknown>();
  const steps: Step[] = [];
  for (const { field, value } of [...history].reverse()) {
    const last = steps[steps.length - 1] as Step | undefined;
    const takesLastBack = last?.field === field && JSON.stringify(last.before) === JSON.stringify(value);
    if (takesLastBack) steps.pop();
    else if (field in FIELD_NAMES) steps.push({ field, before: values.get(field) ?? null });
    values.set(field, value);
  }
  return steps.pop();
}

export function takeButtons(song: OpenSong): HTMLElement {
  let take = 0;
  let step: Step | undefined;
  const previous = button("previousTake", () => song.chooseTake(element, take - 1));
  const another = button("anotherTake", () => song.chooseTake(element, take + 1));
  const first = button("firstTake", () => song.chooseTake(element, 0));
  const undo = button("undo", () => step && takeBack(step));
  const element: HTMLElement = el("div", { className: "pairs" }, another, previous, undo, first);

  function takeBack({ field, before }: Step): Promise<boolean> {
    return field === "take" ? song.chooseTake(element, Number(before)) : song.correct(element, { [field]: before });
  }

  song.follow(({ dance }) => {
    if (!dance) return;
    take = dance.timeline.take;
    step = lastStep(dance.history);
    previous.disabled = first.disabled = take === 0;
    undo.disabled = !step;
    undo.textContent = step ? sayWith("undoWhat", { what: say(FIELD_NAMES[step.field]) }) : say("undo");
  });
  return element;
}
