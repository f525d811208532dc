/** Correcting a song's sections. Edits stay in a draft until they are saved or discarded. */
import type { Mark } from "../box/schema";
import { type Label, LABELS } from "../box/terms";
import { el, minutes } from "../dom";
import type { Dance, OpenSong } from "./open-song";
import { button, card, menu, tell, view } from "./widgets";
import { say, sayWith } from "./words";

interface Draft {
  rows: Row[];
  replaces: string; // the corrections that the box had when the draft began, as JSON
}

interface Row extends Mark {
  typed?: string; // in place of the start, until it is saved
}

/** By song. They outlast the sheet, which a browser may close without asking. */
export const drafts = new Map<string, Draft>();

addEventListener("beforeunload", (event) => {
  if (drafts.size) event.preventDefault();
});

/** From m:ss or plain seconds, with a Chinese keyboard's colon too. NaN from anything else. */
function secondsIn(typed: string): number {
  const text = typed.normalize("NFKC").trim();
  const clock = /^(\d+):([0-5]\d(?:\.\d+)?)$/.exec(text);
  if (clock) return 60 * Number(clock[1]) + Number(clock[2]);
  return /^\d+(\.\d+)?$/.test(text) ? Number(text) : NaN;
}

/** A start that reads as it did keeps its fraction of a second. */
function startOf({ start, typed }: Row): number {
  return typed === undefined || typed === minutes(start) ? start : secondsIn(typed);
}

/** `now` is where the preview stands. */
export function sectionEditor(song: OpenSong, now: () => number): HTMLElement {
  const { id } = song.params.path;
  let dance: Dance | undefined;
  const list = el("ul", { className: "marks" });
  const note = el("small", { className: "note" });
  const automatic = button("auto", () => send(null));
  const discard = button("discard", () => {
    drafts.delete(id);
    draw();
  });
  const save = button("saveSections", saveDraft, "primary");
  const actions = el("div", { className: "row wrap" }, button("addSection", split), automatic, discard, save);
  const element: HTMLElement = card("sections", el("small", {}, say("sectionStart")), list, note, actions);
  const showRows = view(list, (rows: Row[]) => rows.map((row, index) => rowOf(row, index, rows.length)));

  function rowOf({ start, label, typed }: Row, index: number, count: number): HTMLElement {
    const time = el("input", {
      type: "text",
      value: typed ?? minutes(start),
      disabled: index === 0,
      "aria-label": say("sectionStart"),
      oninput: () => editInPlace((rows) => (rows[index].typed = time.value)),
    });
    const name = menu("sections", LABELS, label);
    name.onchange = () => editInPlace((rows) => (rows[index].label = name.value as Label));
    const remove = button("remove", () => removeRow(index));
    remove.disabled = count === 1;
    return el("li", { className: "row" }, time, name, remove);
  }

  function shownRows(): Row[] {
    return drafts.get(id)?.rows ?? dance!.timeline.sections.map(({ start, label }) => ({ start, label }));
  }

  function draftRows(): Row[] {
    if (!drafts.has(id)) drafts.set(id, { rows: shownRows(), replaces: JSON.stringify(dance!.labels.sections) });
    return shownRows();
  }

  /** The field shows the edit already, and a redrawn one would close a phone's keyboard. */
  function editInPlace(edit: (rows: Row[]) => void): void {
    edit(draftRows());
    showRows.alreadyShown(shownRows());
    draw();
  }

  /** The song begins with whichever section is left first. */
  function removeRow(index: number): void {
    const rows = draftRows();
    rows.splice(index, 1);
    rows[0] = { start: 0, label: rows[0].label };
    draw();
  }

  function split(): void {
    const start = now();
    if (shownRows().some((row) => minutes(startOf(row)) === minutes(start))) return tell(say("sectionThere"));
    const rows = draftRows();
    const next = rows.findIndex((row) => startOf(row) > start);
    rows.splice(next < 0 ? rows.length : next, 0, { start, label: "chorus" });
    draw();
  }

  async function saveDraft(): Promise<void> {
    const { duration } = dance!.timeline;
    const wrong = shownRows().find((row) => !(startOf(row) < duration));
    if (wrong) return tell(sayWith("wrongStart", { typed: wrong.typed ?? "", end: minutes(duration) }));
    await send(shownRows().map((row) => ({ start: startOf(row), label: row.label })));
  }

  /** A draft that is refused stays, as does one that is edited further while it is being saved. */
  async function send(sections: Mark[] | null): Promise<void> {
    const sent = JSON.stringify(drafts.get(id));
    if (!(await song.correct(element, { sections }))) return;
    const draft = drafts.get(id);
    if (draft && JSON.stringify(draft) !== sent) draft.replaces = JSON.stringify(dance!.labels.sections);
    else drafts.delete(id);
    draw();
  }

  function draw(): void {
    if (!dance) return;
    const draft = drafts.get(id);
    showRows(shownRows());
    automatic.hidden = !dance.labels.sections || Boolean(draft);
    discard.hidden = save.disabled = !draft;
    const isSaving = element.dataset.change === "pending";
    if (!draft) note.textContent = whyOtherSections(dance);
    else if (isSaving || draft.replaces === JSON.stringify(dance.labels.sections)) note.textContent = say("unsaved");
    else note.textContent = say("sectionsChangedMeanwhile");
  }

  song.follow((state) => {
    dance = state.dance;
    draw();
  });
  return element;
}

function whyOtherSections({ labels, timeline: { sections } }: Dance): string {
  const marks = labels.sections ?? [];
  if (!marks.length) return "";
  if (marks.length > sections.length) return say("sectionsMerged");
  if (marks.length < sections.length) return say("introAdded");
  const moves = marks
    .map((mark, index) => [minutes(mark.start), minutes(sections[index].start)])
    .filter(([asked, danced]) => asked !== danced)
    .map((move) => move.join(" → "));
  return moves.length ? sayWith("sectionsMoved", { moves: moves.join(", ") }) : "";
}
