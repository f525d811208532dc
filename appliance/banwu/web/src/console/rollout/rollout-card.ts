/** Starting, following and stopping the rollout of a release. */
import "./rollout.css";
import { api, reply } from "../../box/api";
import type { BoxReport, Explanation, ReleaseChoice, RolloutReport, UpgradeReport } from "../../box/schema";
import { type Child, el } from "../../dom";
import { every, followWith } from "../live";
import { changes } from "../saving";
import { buttonSaying, cardHeaded, reasonFor, view } from "../widgets";
import { inLanguage } from "../words";
import { STAGES, words } from "./words";

const READ_SECONDS = 3;
const MOST_NOTABLE = 3; // boxes above the buttons; forty rooms may all lack one key

type Send = () => Promise<UpgradeReport>;

/** A hub has it on its Venue tab, and a lone box on its Box tab once it holds a release. A room has none. */
export function rolloutCard(place: "venue" | "box"): HTMLElement {
  let changesSaved = 0;
  const trouble = el("p", { className: "problem", hidden: true });
  const [standing, notable, everyBox] = [el("div", { className: "stack" }), boxList(), boxList()];
  const [actions, backward] = [el("div", { className: "row wrap" }), el("div", { className: "row wrap" })];
  const everyBoxFold = fold(words("everyBox"), everyBox);
  const backwardFold = fold(words("earlier"), backward);
  const element = cardHeaded(words("heading"), trouble, standing, notable, actions, everyBoxFold, backwardFold);
  element.hidden = true;

  function action(label: string, question: string | null, send: Send, className = ""): HTMLElement {
    async function act(): Promise<void> {
      if (question && !confirm(question)) return;
      await changes.save(element, async () => {
        show(await send());
        changesSaved++;
      });
    }
    return buttonSaying(label, act, className);
  }

  function startButton(label: string, version: string, goingBack: boolean, className = ""): HTMLElement {
    const question = words(goingBack ? "sureBackward" : "sureForward", { version });
    const route = goingBack ? "/api/upgrade/back" : "/api/upgrade/start";
    return action(label, question, () => reply(api.POST(route, { body: { version } })), className);
  }

  const showStanding = view(standing, (report: Pick<UpgradeReport, "releases" | "rollout">) => describe(report, place));
  const showNotable = view(notable, (boxes: BoxReport[]) => boxes.map((box) => boxRow(box, place)));
  const showEveryBox = view(everyBox, (boxes: BoxReport[]) => boxes.map((box) => boxRow(box, place)));
  const showActions = view(actions, ({ newer, again, mayHurry, mayStop }: Choices) => [
    newer && startButton(words("forward", { version: newer }), newer, false, "primary"),
    again && startButton(words("again"), again.version, again.goingBack),
    mayHurry && action(words("hurry"), words("sureHurry"), () => reply(api.POST("/api/upgrade/now"))),
    mayStop && action(words("stop"), null, () => reply(api.POST("/api/upgrade/stop"))),
  ]);
  const showBackward = view(backward, (versions: string[]) =>
    versions.map((version) => startButton(words("backward", { version }), version, true)),
  );

  function show({ is_room, releases, rollout }: UpgradeReport): void {
    const boxes = rollout?.boxes ?? [];
    const earlier = releases.filter((release) => release.ahead).map((release) => release.version);
    const isNotable = (box: BoxReport) => box.goes_first || box.reason || (place === "box" && rollout?.outstanding);
    showStanding({ releases, rollout });
    showNotable(rollout?.problem ? [] : boxes.filter(isNotable).slice(0, MOST_NOTABLE));
    showEveryBox(boxes);
    showActions(choicesOf(releases, rollout));
    showBackward(earlier);
    for (const part of [notable, actions]) part.style.display = part.children.length ? "" : "none";
    everyBoxFold.hidden = boxes.length < 2;
    backwardFold.hidden = !earlier.length;
    trouble.hidden = true;
    element.hidden = is_room || (place === "box" && !releases.length && !rollout);
  }

  async function load(): Promise<void> {
    const savedBefore = changesSaved;
    const report = await reply(api.GET("/api/upgrade"));
    if (changesSaved === savedBefore) show(report);
  }

  followWith(
    ({ status }) => {
      const isInItsPlace = status.is_hub === (place === "venue");
      if (!isInItsPlace) element.hidden = true;
      return isInItsPlace ? every(READ_SECONDS) : null;
    },
    load,
    (error) => Object.assign(trouble, { textContent: reasonFor(error), hidden: false }),
  );
  return element;
}

interface Choices {
  newer: string | null;
  again: { version: string; goingBack: boolean } | null;
  mayHurry: boolean;
  mayStop: boolean;
}

function choicesOf(releases: ReleaseChoice[], rollout: RolloutReport | null): Choices {
  const isUnderWay = rollout?.state === "first" || rollout?.state === "rest";
  const mayRepeat = rollout && (rollout.state === "stopped" || rollout.stages.failed || rollout.stages.unable);
  const awaitsFirstRoom = rollout?.boxes.some((box) => box.goes_first);
  return {
    newer: newerRelease(releases, rollout),
    again: mayRepeat && !awaitsFirstRoom ? { version: rollout.version, goingBack: rollout.going_back } : null,
    mayHurry: isUnderWay && !rollout.hurried,
    mayStop: isUnderWay || Boolean(rollout?.problem),
  };
}

/** The newest release, if any box lacks it and no rollout is taking it there. */
function newerRelease([newest]: ReleaseChoice[], rollout: RolloutReport | null): string | null {
  const isInHand = rollout?.version === newest?.version && rollout?.state !== "finished";
  return newest?.behind && !isInHand ? newest.version : null;
}

function describe({ releases, rollout }: Pick<UpgradeReport, "releases" | "rollout">, place: string): Child[] {
  const newer = newerRelease(releases, rollout);
  const how = el("small", {}, words(place === "venue" ? "howInVenue" : "howAlone"));
  const offer = newer ? [el("p", {}, words("offered", { version: newer })), how] : [];
  if (!rollout) return newer ? offer : [el("p", {}, words(releases.length ? "upToDate" : "noRelease"))];

  const { version, state, boxes, outstanding, problem } = rollout;
  const action = words(rollout.going_back ? "backward" : "forward", { version });
  const headline = words("headline", { action, state: words(`state.${state}`) });
  const tally = { count: boxes.length, done: boxes.length - outstanding };
  const showsTally = boxes.length > 1 && outstanding > 0;
  return [
    el("p", { role: "status", className: state === "finished" ? "well" : "" }, headline),
    showsTally && el("progress", { max: tally.count, value: tally.done, "aria-label": headline }),
    showsTally && el("small", {}, words("tally", tally)),
    rollout.hurried && el("small", { className: "note" }, words("hurried")),
    problem?.explanation && explained(problem.explanation),
    ...offer,
  ];
}

function explained({ what, fix }: Pick<Explanation, "what" | "fix">): HTMLElement {
  return el("p", { className: "problem" }, inLanguage(what), fix && el("small", {}, inLanguage(fix)));
}

/** A room of a later release may be at a stage that this page has no words for. */
function boxRow({ name, version, stage, is_hub, goes_first, reason }: BoxReport, place: string): HTMLElement {
  const isKnown = (name: string): name is keyof typeof STAGES => Object.keys(STAGES).includes(name);
  const title = [name, is_hub && place === "venue" && words("hub"), goes_first && words("first")];
  const standing = el("small", {}, `${version} · ${isKnown(stage) ? words(stage) : stage}`);
  return el("li", {}, el("p", {}, title.filter(Boolean).join(" · "), standing), reason && explained(reason));
}

function boxList(): HTMLElement {
  return el("ul", { className: "devices stack" });
}

function fold(title: string, content: HTMLElement): HTMLElement {
  return el("details", { className: "rollout-fold" }, el("summary", {}, title), content);
}
