/** Draws the frames that banwu/stage/video.py sends, one at a time, and sends their pixels back. */
import "../base.css";
import { decode } from "@msgpack/msgpack";
import type { Timeline } from "../box/schema";
import { type Moment, openSocket, type Skeleton } from "../box/wire";
import { el } from "../dom";
import { Theatre } from "../theatre/theatre";

interface Job {
  skeleton: Skeleton;
  timeline: Timeline;
  dancers: number;
  width: number;
  height: number;
  filmed: number; // frames that an earlier browser drew; they only bring hair, lights and camera to where they were
}

/** Get ready, and return what turns a moment into RGBA rows, the top one first. */
async function prepare(job: Job): Promise<(moment: Moment) => ImageData | void> {
  const { skeleton, timeline, dancers, width, height, filmed } = job;
  const theatre = new Theatre(skeleton, { lyrics: true });
  theatre.element.style.cssText = `position:relative;width:${width}px;height:${height}px;visibility:hidden`;
  document.body.append(theatre.element);
  Object.assign(window, { theatre });
  await Promise.all([theatre.follow(timeline), theatre.cast.assemble(dancers)]);
  if (!theatre.cast.call(dancers).every(Boolean)) throw new Error("an avatar did not load");
  const sheet = el("canvas", { width, height }).getContext("2d", { willReadFrequently: true })!;
  let frame = 0;
  return (moment) => {
    if (frame++ < filmed) return theatre.advance(moment);
    theatre.draw(moment);
    const captions = theatre.captions.canvas;
    const strip = (captions.height * width) / captions.width;
    sheet.clearRect(0, 0, width, height);
    sheet.drawImage(theatre.renderer.domElement, 0, 0, width, height);
    sheet.drawImage(captions, 0, height - strip, width, strip);
    const pixels = sheet.getImageData(0, 0, width, height);
    // The wall is opaque. WebGL owns up to a crash only a frame or two after it has stopped drawing.
    if (pixels.data[3] === 0) throw new Error("its GPU process crashed or ran out of memory");
    return pixels;
  };
}

const socket = openSocket(`/frames${location.search}`);
let painter: ReturnType<typeof prepare> | undefined;
socket.onclose = () => close(); // the browser then quits, even if the exporter was killed
socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
  const message = decode(data);
  if (!painter) painter = prepare(message as Job);
  else {
    painter
      .then((paint) => paint(message as Moment))
      .then((pixels) => pixels && socket.send(pixels.data))
      .catch((error: unknown) => socket.send(String(error))); // text, where pixels were due, is a failure
  }
};
