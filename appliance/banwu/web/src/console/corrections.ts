/** Correcting a song's style and tempo. Where the dance differs from what was asked for, the card says why. */
import { type Style, STYLES } from "../box/terms";
import { el } from "../dom";
import type { Dance, OpenSong } from "./open-song";
import { typedField } from "./typed-field";
import { button, card, menu, tell } from "./widgets";
import { say, sayWith } from "./words";

const [SLOWEST, FASTEST] = [30, 300]; // beats a minute

export function styleCard(song: OpenSong): HTMLElement {
  let labels: Dance["labels"] = {};
  const choice = menu("style", ["auto", ...STYLES], "auto");
  const note = el("small", { className: "note" });
  const element = card("style", choice, note);
  choice.onchange = () => {
    const style = choice.value === "auto" ? null : (choice.value as Style);
    void song.correct(element, { style }, { labels: { ...labels, style } });
  };
  song.follow(({ details, dance }) => {
    labels = details.labels;
    choice.value = labels.style ?? "auto";
    note.textContent = dance ? whyAnotherStyle(dance) : "";
  });
  return element;
}

function whyAnotherStyle({ labels, timeline, settings }: Dance): string {
  if (!labels.style || labels.style === timeline.style) return "";
  if (settings.style !== "auto") return sayWith("styleForced", { style: say(settings.style) });
  return sayWith("styleOff", { asked: say(labels.style), danced: say(timeline.style) });
}

export function tempoCard(song: OpenSong): HTMLElement {
  let danced = 0;
  const field = typedField({ type: "text", inputMode: "decimal", "aria-label": say("tempoInBpm") }, saveTyped);
  const half = button("half", () => save(danced / 2));
  const double = button("double", () => save(danced * 2));
  const note = el("small", { className: "note" });
  const element: HTMLElement = card("tempoInBpm", el("div", { className: "row" }, field.element, half, double), note);

  function save(tempo: number): Promise<boolean> {
    return song.correct(element, { tempo: Math.round(tempo * 100) / 100 });
  }

  async function saveTyped(typed: string): Promise<void> {
    const tempo = Number(typed.normalize("NFKC"));
    if (!typed.trim()) await song.correct(element, { tempo: null });
    else if (isDanceable(tempo)) await save(tempo);
    else tell(`${say("change.failed")} · ${sayWith("tempoRange", { slowest: SLOWEST, fastest: FASTEST })}`);
  }

  song.follow(({ details, dance }) => {
    field.show(String(details.labels.tempo ?? ""));
    if (!dance) return;
    danced = dance.timeline.tempo;
    field.element.placeholder = dance.labels.tempo || !danced ? say("auto") : `${say("auto")} ${Math.round(danced)}`;
    half.disabled = !isDanceable(danced / 2);
    double.disabled = !isDanceable(danced * 2);
    note.textContent = whyAnotherTempo(dance);
  });
  return element;
}

function isDanceable(tempo: number): boolean {
  return tempo >= SLOWEST && tempo <= FASTEST;
}

function whyAnotherTempo({ labels, timeline }: Dance): string {
  if (!labels.tempo || Math.round(labels.tempo) === Math.round(timeline.tempo)) return "";
  if (!timeline.tempo) return say("noBeat");
  return sayWith("tempoFollowsBeats", { asked: labels.tempo, danced: Math.round(timeline.tempo) });
}
