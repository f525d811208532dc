import { api, reply } from "../box/api";
import type { Problem, Song, Status } from "../box/schema";
import { el } from "../dom";
import { deviceList, pairingCard } from "./devices";
import { songList } from "./song-list";
import { soundInput } from "./sound-input";
import { card, view } from "./widgets";
import { explain, type Phrase, say } from "./words";

/** How the box is: its problems, its background work, the songs that failed and the pack that it dances from. */
export function health(open: (song: Song) => void) {
  const [problems, figures, work, pack] = [el("ul"), el("dl"), el("small"), el("p")];
  const progress = el("progress", { "aria-label": say("precompute") });
  const failures = songList(open, "noFailures");
  const devices = deviceList();
  const input = soundInput();
  let failed: number | undefined;
  let listed: string | null = null; // the pack whose moves were counted

  const showProblems = view(problems, (all: Problem[]) => [
    !all.length && el("li", { className: "well" }, say("healthy")),
    ...all.map(({ code, what, fix }) => el("li", { className: "problem" }, explain(what, code), el("small", {}, fix))),
  ]);
  const showFigures = view(figures, (all: [Phrase, string][]) =>
    all.map(([name, value]) => el("div", {}, el("dt", {}, say(name)), el("dd", {}, value))),
  );

  async function show(status: Status): Promise<void> {
    const { problems, health, library, precompute, version, uptime } = status;
    showProblems(problems);
    input.show(status.listening);
    showFigures([
      ["fps", health.fps.toFixed(0)],
      ["screens", String(health.websockets)],
      ["memory", `${health.memory_mb.toFixed(0)} MB`],
      ["disk", `${(health.disk_free_mb / 1000).toFixed(1)} GB`],
      ["uptime", `${(uptime / 3600).toFixed(1)} ${say("hours")}`],
      ["version", version],
    ]);
    Object.assign(progress, { max: library.songs || 1, value: library.heard + library.failed });
    work.textContent = [
      `${library.heard + library.failed} / ${library.songs}`,
      library.scanning ? say("scanning") : say(`precompute.${precompute.state}`),
      precompute.song,
      precompute.seconds_left && `${Math.ceil(precompute.seconds_left / 60)} ${say("minutesLeft")}`,
    ]
      .filter(Boolean)
      .join(" · ");
    await devices.refresh();
    if (library.failed !== failed) await failures.load({ state: "failed" });
    failed = library.failed;
    if (status.pack === listed) return;
    const { pack: name, moves } = await reply(api.GET("/api/moves"));
    pack.textContent = `${name} · ${moves.length} ${say("moves")}`;
    listed = status.pack;
  }
  const cards = [
    card("health", problems, figures),
    input.element,
    card("precompute", progress, work),
    card("failures", failures.element),
    card("pack", pack),
    pairingCard(),
    devices.element,
  ];
  return { cards, show };
}
