import type { Corrections, Labels, Mark, Timeline } from "../box/schema";
import { type Label, LABELS, type Style, STYLES } from "../box/terms";
import { el, fill } from "../dom";
import { attempt, button, card } from "./widgets";
import { type Phrase, say } from "./words";

const [SLOWEST, FASTEST] = [30, 300]; // beats a minute

function menu(name: Phrase, options: readonly Phrase[], value: Phrase): HTMLSelectElement {
  return el(
    "select",
    { "aria-label": say(name) },
    ...options.map((option) => el("option", { value: option, selected: option === value }, say(option))),
  );
}

/** Forms for a song's style, tempo and sections. `now` is where the preview stands. */
export function corrections(
  timeline: Timeline,
  labels: Labels,
  now: () => number,
  save: (changes: Corrections) => Promise<void>,
): HTMLElement[] {
  const style = menu("style", ["auto", ...STYLES], labels.style ?? "auto");
  style.onchange = () => attempt(save({ style: style.value === "auto" ? null : (style.value as Style) }));

  const tempo = el("input", {
    type: "number",
    min: String(SLOWEST),
    max: String(FASTEST),
    step: "any",
    value: String(labels.tempo ?? ""),
    placeholder: `${say("auto")} ${Math.round(timeline.tempo) || ""}`,
    "aria-label": say("tempo"),
    onchange: () => tempo.reportValidity() && attempt(save({ tempo: tempo.value ? tempo.valueAsNumber : null })),
  });
  const scale = (phrase: Phrase, factor: number) => {
    const scaled = Math.round(timeline.tempo * factor * 100) / 100;
    return Object.assign(
      button(phrase, () => save({ tempo: scaled })),
      { disabled: scaled < SLOWEST || scaled > FASTEST },
    );
  };

  return [
    card("style", style),
    card("tempo", el("div", { className: "row" }, tempo, scale("half", 0.5), scale("double", 2))),
    sectionEditor(timeline, Boolean(labels.sections), now, save),
  ];
}

function sectionEditor(
  { sections, duration }: Timeline,
  corrected: boolean,
  now: () => number,
  save: (changes: Corrections) => Promise<void>,
): HTMLElement {
  const tenths = (seconds: number) => Math.round(seconds * 10) / 10;
  const marks = sections.map(({ start, label }): Mark => ({ start: tenths(start), label }));
  const rows = el("ul", { className: "marks" });

  function row(mark: Mark): HTMLElement {
    const start = el("input", {
      type: "number",
      min: "0",
      max: String(duration),
      step: "any",
      required: true,
      value: String(mark.start),
      "aria-label": say("sectionStart"),
      oninput: () => (mark.start = start.valueAsNumber),
    });
    const label = menu("sections", LABELS, mark.label);
    label.onchange = () => (mark.label = label.value as Label);
    const remove = button("remove", () => {
      marks.splice(marks.indexOf(mark), 1);
      draw();
    });
    remove.disabled = marks.length === 1;
    return el("li", { className: "row" }, start, label, remove);
  }
  function draw(): void {
    fill(rows, ...marks.sort((a, b) => a.start - b.start).map(row));
  }
  function split(): void {
    if (!marks.some(({ start }) => start === tenths(now()))) marks.push({ start: tenths(now()), label: "chorus" });
    draw();
  }
  draw();

  const submit = el("button", { className: "primary" }, say("saveSections"));
  const actions = el(
    "div",
    { className: "row wrap" },
    button("addSection", split),
    corrected && button("auto", () => save({ sections: null })),
    submit,
  );
  const form = el("form", {}, rows, actions);
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(save({ sections: marks }));
  };
  return card("sections", el("small", {}, say("sectionStart")), form);
}
