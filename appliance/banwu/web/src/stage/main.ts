/** The page for the big screen. */
import "./stage.css";
import { api, pairing, reply } from "../box/api";
import { Refusal } from "../box/refusal";
import { type Message, type Skeleton, type State, subscribe } from "../box/wire";
import { el, fill } from "../dom";
import { Theatre } from "../theatre/theatre";
import { announce, bulletin } from "./bulletin";
import { Governor } from "./governor";
import { Jukebox } from "./jukebox";
import { Live } from "./live";
import { readOptions } from "./options";
import { SyncTest } from "./sync-test";

const LONGEST_DARK = 15; // seconds without WebGL, after which only a new page is likely to get it
/** What the room is told, by the code with which the box refuses this screen. */
const REFUSALS: Record<string, string> = {
  token: "此屏幕未配对 · This screen is not paired",
  shut_out: "此屏幕已被停用，请重新配对 · This screen has been shut out. Pair it again",
  devices: "伴舞机的配对记录无法读取 · The box cannot read its list of devices",
  not_stored: "伴舞机写不进磁盘，无法配对 · The box cannot write to its disk, so this screen cannot pair",
};

const options = readOptions(new URLSearchParams(location.search));
const [live, governor, syncTest] = [new Live(), new Governor(), new SyncTest()];
const billing = el("h1", { className: "billing", hidden: Boolean(options.overlay) });
const notice = el("p", { className: "notice", role: "status", hidden: Boolean(options.overlay) });
const stats = el("p", { className: "stats", hidden: !options.stats });
let theatre: Theatre | undefined;
let jukebox: Jukebox | undefined;
let state: State | undefined;
let revision: number | undefined; // of the timeline that the theatre has, or is about to have
let lastDrawn = 0;
let darkSince: number | undefined;

const seconds = () => performance.now() / 1000;

function open(skeleton: Skeleton): void {
  try {
    theatre = new Theatre(skeleton, options);
  } catch (error) {
    notice.textContent = "此浏览器不支持 WebGL 2 · This browser has no WebGL 2";
    throw error;
  }
  document.body.prepend(theatre.element);
  Object.assign(window, { theatre }); // for a technician's console, tests and benchmarks
  requestAnimationFrame(draw);
}

async function follow(theatre: Theatre, { song, revision: latest }: State): Promise<void> {
  revision = latest;
  fill(billing, song?.title, el("small", {}, song?.artist));
  const [{ timeline }, { demo }] = await Promise.all([reply(api.GET("/api/now")), reply(api.GET("/api/stage"))]);
  if (revision !== latest) return;
  const playsSongs = demo && !options.overlay;
  if (playsSongs && !jukebox) {
    jukebox = new Jukebox();
    document.body.append(jukebox.element);
  }
  await theatre.follow(timeline);
}

/** Called only while the box is heard, since without it a reload would end on the browser's error page. */
function reloadIfDark(): void {
  if (theatre && !theatre.dark) {
    darkSince = undefined;
    return;
  }
  darkSince ??= seconds();
  if (seconds() - darkSince < LONGEST_DARK) return;
  darkSince = undefined;
  location.reload();
}

function receive(message: Message): void {
  if (message.type === "frame") live.receive(message, seconds());
  else if (message.type === "state") receiveState(message);
  else if (message.type === "skeleton" && !theatre) open(message);
}

function receiveState(latest: State): void {
  live.lights = latest.lights;
  announce(latest.notice);
  reloadIfDark();
  if (!theatre) return;
  if (latest.avatar !== state?.avatar) theatre.cast.choose(latest.avatar);
  state = latest;
  notice.textContent = "";
  notice.classList.remove("refused");
  if (state.revision !== revision) follow(theatre, state).catch(() => (revision = undefined)); // the next state retries
}

function lost(): void {
  state = revision = undefined;
  syncTest.element.hidden = true;
  fill(billing);
  announce(null);
  notice.textContent ||= "正在连接 · Connecting…";
  // A WebSocket does not tell a page why it was refused, so the page asks.
  api.GET("/api/stage").catch((error) => {
    if (!(error instanceof Refusal && error.code in REFUSALS)) return;
    notice.textContent = REFUSALS[error.code];
    notice.classList.add("refused");
  });
}

function draw(milliseconds: number): void {
  requestAnimationFrame(draw);
  if (!theatre) return;
  const now = milliseconds / 1000;
  const level = governor.count(now - lastDrawn);
  lastDrawn = now;
  theatre.quality = options.quality ?? level;
  if (state) syncTest.update(state, live.boxClock(seconds()));
  theatre.draw(live.momentAt(now, theatre.skeleton));
  if (options.stats) {
    const { triangles, calls } = theatre.report();
    stats.textContent = `${governor.fps.toFixed(0)} fps · quality ${theatre.quality} · ${triangles} triangles · ${calls} calls`;
  }
}

document.body.style.background = options.overlay ? (options.chroma ?? "") : "var(--night)";
document.body.append(billing, notice, stats, syncTest.element, bulletin);
void pairing.then(() => subscribe(receive, lost));
