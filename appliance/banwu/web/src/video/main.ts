/** Draws the frames that banwu/stage/camera.py sends, one at a time, and sends their pixels back. */
import "../base.css";
import { decode } from "@msgpack/msgpack";
import type { Timeline } from "../box/schema";
import { type Moment, openSocket, type Skeleton, type State } from "../box/wire";
import { el } from "../dom";
import { Guests } from "../stage/guests";
import type { Area } from "../theatre/director";
import { paint } from "../theatre/paint";
import { Theatre } from "../theatre/theatre";

const ALONE: Area = { left: 0.02, right: 0.98, top: 0.02, bottom: 0.98, anchor: 0.5 }; // a still camera, for editors

interface Setup {
  type: "setup";
  skeleton: Skeleton;
  timeline: Timeline | null;
  dancers: number;
  width: number;
  height: number;
  avatar: string;
  transparent: boolean;
  quality: number;
}

type Order = Setup | { type: "pass" | "draw"; moment: Moment; state?: State | null };

const socket = openSocket(`/frames${location.search}`);
const sheet = el("canvas").getContext("2d", { willReadFrequently: true })!;
const guests = new Guests(); // with no codes, which would let whoever sees the stream into the party
let theatre: Theatre;
let isTransparent = false;
let obeyed = Promise.resolve();

function open({ skeleton, transparent }: Setup): Theatre {
  const opened = new Theatre(skeleton, transparent ? { overlay: ALONE, halo: false } : { lyrics: true });
  isTransparent = transparent;
  document.body.dataset.behind = "stage";
  document.body.append(opened.element, guests.element);
  Object.assign(window, { theatre: opened });
  return opened;
}

async function setUp(setup: Setup): Promise<void> {
  const { width, height, dancers } = setup;
  theatre ??= open(setup);
  theatre.element.style.cssText = `position:relative;width:${width}px;height:${height}px;visibility:hidden`;
  theatre.quality = setup.quality;
  Object.assign(sheet.canvas, { width, height });
  theatre.cast.choose(setup.avatar);
  await Promise.all([theatre.follow(setup.timeline), theatre.cast.assemble(dancers)]);
  const [lead, ...others] = theatre.cast.call(dancers);
  if (!lead && setup.avatar) socket.send("avatar: is no VRM avatar that the stage can load");
  else if (!lead || !others.every(Boolean)) throw new Error("an avatar did not load");
  else socket.send(new Uint8Array());
}

/** RGBA rows, the top one first. */
function draw(moment: Moment, state?: State): ImageData {
  const { width, height } = sheet.canvas;
  theatre.draw(moment);
  const captions = theatre.captions.canvas;
  const strip = (captions.height * width) / captions.width;
  sheet.clearRect(0, 0, width, height);
  sheet.drawImage(theatre.renderer.domElement, 0, 0, width, height);
  if (theatre.captions.any) sheet.drawImage(captions, 0, height - strip, width, strip);
  guests.show(state);
  if (state?.taps.length || state?.celebration) paint(sheet, guests.element);
  const pixels = sheet.getImageData(0, 0, width, height);
  // WebGL owns up to a crash only a frame or two after it has stopped drawing. A wall is opaque, and so is a dancer.
  const isDrawn = isTransparent ? new Uint32Array(pixels.data.buffer).some(Boolean) : pixels.data[3] > 0;
  if (!isDrawn) throw new Error("its GPU process crashed or ran out of memory");
  return pixels;
}

async function obey(order: Order): Promise<void> {
  if (order.type === "setup") await setUp(order);
  else if (order.type === "pass") theatre.advance(order.moment);
  else socket.send(draw(order.moment, order.state ?? undefined).data);
}

socket.onclose = () => close(); // the browser then quits, even if the exporter was killed
socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
  obeyed = obeyed.then(() => obey(decode(data) as Order)).catch((error: unknown) => socket.send(String(error)));
};
