/** How the box is: its problems, its background work, the songs that failed and the pack that it dances from. */
import { api, reply } from "../box/api";
import type { Problem, Song } from "../box/schema";
import { el } from "../dom";
import { recoveryCard } from "./admission/recovery-card";
import { deviceList } from "./devices";
import { follow, followWith } from "./live";
import { pairingCard } from "./pairing-card";
import { rolloutCard } from "./rollout/rollout-card";
import { songList } from "./song-list";
import { soundInput } from "./sound-input";
import { card, reasonFor, view } from "./widgets";
import { inLanguage, type Phrase, say } from "./words";

export function boxCards(open: (song: Song) => void): HTMLElement[] {
  const failures = card("failures", songList(open, "noFailures", () => ({ state: "failed" })).element);
  const access = [pairingCard(), deviceList()];
  return [healthCard(), recoveryCard(), failures, soundInput(), precomputeCard(), packCard(), rolloutCard("box"), ...access];
}

function healthCard(): HTMLElement {
  const [problems, figures] = [el("ul"), el("dl")];
  const showProblems = view(problems, (all: Problem[]) => [
    !all.length && el("li", { className: "well" }, say("healthy")),
    ...all.map(({ what, fix, explanation }) =>
      el(
        "li",
        { className: "problem" },
        explanation ? inLanguage(explanation.what) : what,
        el("small", {}, explanation?.fix ? inLanguage(explanation.fix) : fix),
      ),
    ),
  ]);
  const showFigures = view(figures, (all: [Phrase, string][]) =>
    all.map(([name, value]) => el("div", {}, el("dt", {}, say(name)), el("dd", {}, value))),
  );
  follow(({ status: { problems, health, version, uptime } }) => {
    showProblems(problems);
    showFigures([
      ["fps", health.fps.toFixed(0)],
      ["screens", String(health.websockets)],
      ["memory", `${health.memory_mb.toFixed(0)} MB`],
      ["disk", `${(health.disk_free_mb / 1000).toFixed(1)} GB`],
      ["uptime", `${(uptime / 3600).toFixed(1)} ${say("hours")}`],
      ["version", version],
    ]);
  });
  return card("health", problems, figures);
}

function precomputeCard(): HTMLElement {
  const progress = el("progress", { "aria-label": say("precompute") });
  const work = el("small");
  follow(({ status: { library, precompute } }) => {
    Object.assign(progress, { max: library.songs || 1, value: library.heard + library.failed });
    work.textContent = [
      `${library.heard + library.failed} / ${library.songs}`,
      library.scanning ? say("scanning") : say(`precompute.${precompute.state}`),
      precompute.song,
      precompute.seconds_left && `${Math.ceil(precompute.seconds_left / 60)} ${say("minutesLeft")}`,
    ]
      .filter(Boolean)
      .join(" · ");
  });
  return card("precompute", progress, work);
}

function packCard(): HTMLElement {
  const facts = el("p");
  async function countMoves(): Promise<void> {
    const { pack, moves } = await reply(api.GET("/api/moves"));
    facts.textContent = `${pack === "starter" ? say("starterPack") : pack} · ${moves.length} ${say("moves")}`;
  }
  followWith(
    ({ status }) => status.pack,
    countMoves,
    (error) => (facts.textContent = reasonFor(error)),
  );
  return card("pack", facts);
}
