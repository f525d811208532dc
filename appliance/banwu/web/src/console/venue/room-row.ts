/** One room of the list. A tap unfolds the cures for its problems, and what an operator can do to it. */
import { api, reply } from "../../box/api";
import type { ListedRoom, RoomList } from "../../box/schema";
import { STYLES } from "../../box/terms";
import { type Child, el } from "../../dom";
import { button, view } from "../widgets";
import { chinese, inLanguage, type Phrase, say, sayIfKnown, sayWith } from "../words";

/** Sends a change, marks its progress on `place`, and shows the list that comes back. */
export type Act = (place: HTMLElement, send: () => Promise<{ data?: RoomList }>) => Promise<boolean>;
/** With its last contact in words, so that it is not redrawn under a finger every second. */
type Shown = Omit<ListedRoom, "seconds_since_contact"> & { contact: string };

const PROBLEMS_IN_SUMMARY = 2; // the worst come first; ten would fill a phone's screen with one room
const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;
const relativeTime = new Intl.RelativeTimeFormat(chinese ? "zh-CN" : "en-GB");

export const listInWords = (names: string[]) => names.join(chinese ? "、" : ", ");

export function roomRow(act: Act, choose: (isChosen: boolean) => void) {
  const checkbox = el("input", { type: "checkbox", onchange: () => choose(checkbox.checked) });
  const [summary, unfolded] = [el("summary"), el("div", { className: "stack" })];
  const element = el("li", { className: "room" }, el("label", {}, checkbox), el("details", {}, summary, unfolded));
  const showSummary = view(summary, summaryOf);
  const showUnfolded = view(unfolded, (room: Shown) => [
    ...room.problems.slice(PROBLEMS_IN_SUMMARY).map(problemLine),
    ...curesFor(room),
    ...actionsOn(room, (send) => act(element, send)),
  ]);
  return {
    element,
    show({ seconds_since_contact, ...room }: ListedRoom, isChosen: boolean): void {
      checkbox.checked = isChosen;
      checkbox.setAttribute("aria-label", sayWith("room.choose", { name: room.name }));
      element.setAttribute("aria-label", room.name);
      showSummary({ ...room, contact: ago(seconds_since_contact) });
      showUnfolded({ ...room, contact: "", mode: "", song: "" });
    },
  };
}

function ago(seconds: number): string {
  const [unit, length] = UNITS.find(([, length]) => seconds >= length) ?? [];
  return unit && length ? relativeTime.format(-Math.floor(seconds / length), unit) : say("room.justNow");
}

function summaryOf(room: Shown): Child[] {
  const badge = room.is_silent
    ? el("span", { className: "badge failed" }, say("room.silent"))
    : el("span", { className: room.mode === "dancing" ? "badge dancing" : "badge" }, sayIfKnown(room.mode));
  const party = room.has_party && el("span", { className: "badge" }, say("room.party"));
  const forced = room.forced_style && sayWith("room.forced", { style: sayIfKnown(room.forced_style) });
  const pack = room.pack === "starter" ? say("starterPack") : room.pack;
  const own = listInWords(room.rooms_own.map((name) => sayIfKnown(name, "setting.")));
  const foldedProblems = room.problems.length - PROBLEMS_IN_SUMMARY;
  return [
    el("div", { className: "row" }, el("b", {}, room.name), party, badge),
    room.song && el("p", {}, room.song),
    ...room.problems.slice(0, PROBLEMS_IN_SUMMARY).map(problemLine),
    foldedProblems > 0 && el("small", { className: "folded-only" }, sayWith("room.more", { count: foldedProblems })),
    el("small", {}, [stylesInWords(room.styles), forced].filter(Boolean).join(" · ")),
    own && el("small", {}, sayWith("room.own", { names: own })),
    room.is_pending && el("small", { className: "note" }, pendingInWords(room)),
    el("small", {}, [sayWith("room.contact", { when: room.contact }), room.version, pack].join(" · ")),
  ];
}

function problemLine({ what }: Shown["problems"][number]): HTMLElement {
  return el("p", { className: "trouble" }, inLanguage(what));
}

function stylesInWords(styles: string[]): string {
  const hasEveryStyle = STYLES.every((style) => styles.includes(style));
  return hasEveryStyle ? say("room.everyStyle") : listInWords(styles.map((style) => sayIfKnown(style)));
}

function pendingInWords({ styles, wanted_styles }: Shown): string {
  const wanted = stylesInWords(wanted_styles);
  return wanted === stylesInWords(styles) ? say("room.pending") : sayWith("room.pendingStyles", { styles: wanted });
}

function curesFor({ is_silent, problems }: Shown): Child[] {
  const cures = [is_silent && say("room.silentFix"), ...problems.map(({ fix }) => inLanguage(fix))];
  return [...new Set(cures)].map((cure) => cure && el("p", { className: "problem" }, cure));
}

function actionsOn(room: Shown, act: (send: Parameters<Act>[1]) => Promise<boolean>): Child[] {
  const params = { path: { id: room.id } };
  const isSure = (question: Phrase) => confirm(`${room.name}\n${say(question)}`);

  function wayBack(setting: string): HTMLElement {
    const body = { rooms: [room.id], settings: [setting] };
    const back = button("room.followVenue", () => act(() => api.POST("/api/rooms/follow-venue", { body })));
    return el("div", { className: "row" }, el("p", {}, sayIfKnown(setting, "setting.")), back);
  }
  /** In this tab, since a phone lets no page open another after it has waited for an answer. */
  async function openConsole(): Promise<void> {
    location.assign((await reply(api.POST("/api/rooms/{id}/console", { params }))).url);
  }
  async function endParty(): Promise<void> {
    if (isSure("party.sure")) await act(() => api.POST("/api/rooms/{id}/party/end", { params }));
  }
  async function forget(): Promise<void> {
    if (isSure("room.sureForget")) await act(() => api.DELETE("/api/rooms/{id}", { params }));
  }

  const buttons = room.is_silent
    ? [button("room.forget", forget)]
    : [button("room.open", openConsole), room.has_guests && button("party.end", endParty)];
  return [
    ...room.rooms_own.map(wayBack),
    el("div", { className: "row wrap" }, ...buttons),
    el("small", {}, room.address),
  ];
}
