/** The page for the big screen. */
import "./stage.css";
import { api, pairing, reply } from "../box/api";
import { type Frame, type Message, type Skeleton, type State, subscribe } from "../box/wire";
import { el, fill, repeat } from "../dom";
import { Backdrop } from "./backdrop";
import { announce, bulletin } from "./bulletin";
import { ConnectionNotice } from "./connection-notice";
import { Governor } from "./governor";
import { Guests } from "./guests";
import { Jukebox } from "./jukebox";
import { Live } from "./live";
import { readOptions } from "./options";
import { answerPicture } from "./picture-link";
import { Scenes } from "./scenes";
import { SyncTest } from "./sync-test";

const LONGEST_DARK = 15; // seconds without WebGL, after which only a new page is likely to get it
const ASK_EVERY = 0.4; // seconds between looks at the settings, which an operator changes while watching

const options = readOptions(new URLSearchParams(location.search));
const [live, governor, syncTest, backdrop] = [new Live(), new Governor(), new SyncTest(), new Backdrop()];
const notice = new ConnectionNotice();
const guests = new Guests();
const billing = el("h1", { className: "billing" });
const words = el("div", { className: "words" }, guests.element, syncTest.element, bulletin); // over any picture
const screen = el("main", { className: "screen" }, backdrop.song.element, backdrop.tab, billing, words);
const stats = el("p", { className: "stats", hidden: !options.stats });
let scenes: Scenes | undefined;
let jukebox: Jukebox | undefined;
let state: State | undefined;
let revision: number | undefined; // of the timeline that the scenes have, or are about to have
let lastDrawn = 0;
let darkSince: number | undefined;

const seconds = () => performance.now() / 1000;

function open(skeleton: Skeleton): void {
  try {
    scenes = new Scenes(skeleton, screen, { lyrics: options.lyrics, halo: options.halo }, options.overlay);
  } catch (error) {
    notice.say("此浏览器不支持 WebGL 2 · This browser has no WebGL 2");
    throw error;
  }
  arrange();
  requestAnimationFrame(drawOnScreen);
}

/** Put the right picture behind the dancers, or the full stage where there is none. */
function arrange(): void {
  const picture = options.overlay ? "overlay" : backdrop.picture;
  const placement = options.overlay ?? (picture && backdrop.stage?.placement);
  document.body.dataset.behind = picture && placement ? picture : "stage";
  backdrop.showPicture();
  guests.keepClearOf(placement);
  if (picture !== "mpv") words.removeAttribute("style"); // painting gives it the shape of mpv's window
  scenes?.show(placement, picture === "mpv" ? backdrop.mpv.window : null);
}

async function followSettings(): Promise<void> {
  if (!state) return;
  const stage = await reply(api.GET("/api/stage"));
  const wasUpgraded = backdrop.stage && backdrop.stage.version !== stage.version;
  if (wasUpgraded) return location.reload();
  backdrop.stage = stage;
  if (options.overlay) return;
  if (backdrop.needsFraming && !options.framed) return location.replace(`/picture.html${location.search}`);
  backdrop.followSong(state?.song?.id);
  const playsSongs = stage.demo && ["stage", "song"].includes(stage.backdrop);
  if (playsSongs && !jukebox) {
    jukebox = new Jukebox((stream) => (backdrop.tab.srcObject = stream));
    document.body.prepend(jukebox.element);
  }
}

async function followSong(scenes: Scenes, { song, revision: latest }: State): Promise<void> {
  revision = latest;
  fill(billing, song?.title, el("small", {}, song?.artist));
  if (!options.overlay) backdrop.followSong(song?.id);
  const { timeline } = await reply(api.GET("/api/now"));
  if (revision === latest) await scenes.follow(timeline);
}

/** Called only while the box is heard, since without it a reload would end on the browser's error page. */
function reloadIfDark(): void {
  if (scenes && !scenes.current.dark) {
    darkSince = undefined;
    return;
  }
  darkSince ??= seconds();
  if (seconds() - darkSince < LONGEST_DARK) return;
  darkSince = undefined;
  location.reload();
}

function receive(message: Message): void {
  if (message.type === "frame") receiveFrame(message);
  else if (message.type === "state") receiveState(message);
  else if (message.type === "skeleton" && !scenes) open(message);
}

/** The pictures are kept going from here, since a page that mpv's window hides gets no animation frames. */
function receiveFrame(frame: Frame): void {
  const now = seconds();
  live.receive(frame, now);
  if (options.overlay) return;
  const time = live.songTime(frame, now);
  if (time !== null) backdrop.song.keepTime(time, frame.rate);
  if (backdrop.stage?.backdrop === "mpv") backdrop.mpv.offerDancers(now, () => draw(now));
  if (document.body.dataset.behind !== (backdrop.picture ?? "stage")) arrange();
  if (backdrop.picture === "mpv") backdrop.mpv.offerWords(now, words);
}

function receiveState(latest: State): void {
  live.lights = latest.lights;
  announce(latest.notice);
  guests.show(latest);
  reloadIfDark();
  if (!scenes) return;
  if (latest.avatar !== state?.avatar) scenes.chooseAvatar(latest.avatar);
  if (!state) jukebox?.boxIsBack();
  state = latest;
  notice.heard();
  if (state.revision !== revision) followSong(scenes, state).catch(() => (revision = undefined)); // the next state retries
}

function lost(): void {
  state = revision = undefined;
  syncTest.element.hidden = true;
  fill(billing);
  announce(null);
  guests.show();
  notice.lost();
  backdrop.followSong(undefined);
  backdrop.mpv.window = null;
  arrange();
}

function drawOnScreen(milliseconds: number): void {
  requestAnimationFrame(drawOnScreen);
  const now = milliseconds / 1000;
  const { frameGap } = backdrop.framing;
  const givesWayToPicture = frameGap > 0 && now - lastDrawn < frameGap;
  if (!givesWayToPicture && backdrop.picture !== "mpv") draw(now);
}

function draw(now: number): HTMLCanvasElement | undefined {
  if (!scenes) return undefined;
  arrange();
  const level = governor.count(now - lastDrawn);
  lastDrawn = now;
  if (state) syncTest.update(state, live.boxClock(seconds()));
  scenes.draw(live.momentAt(now, scenes.skeleton), options.quality ?? level);
  const theatre = scenes.current;
  if (options.stats) {
    const { triangles, calls } = theatre.report();
    stats.textContent = `${governor.fps.toFixed(0)} fps · quality ${theatre.quality} · ${triangles} triangles · ${calls} calls`;
  }
  return theatre.renderer.domElement;
}

if (options.chroma) document.body.style.background = options.chroma;
document.body.append(screen, notice.element, stats);
arrange();
if (options.framed) {
  answerPicture((message) => {
    backdrop.framing = message;
    arrange();
    const isTransparent = options.overlay ? !options.chroma : document.body.dataset.behind === "framing";
    return { transparent: isTransparent, stage: backdrop.stage };
  });
}
guests.followCodes(() => reply(api.GET("/api/party/codes")));
void pairing.then(() => subscribe(receive, lost));
repeat(ASK_EVERY, followSettings, () => undefined); // the notice says when the box is away
