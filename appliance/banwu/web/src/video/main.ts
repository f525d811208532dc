/** Draws the frames that banwu/stage/video.py sends, one at a time, and sends their pixels back. */
import "../base.css";
import { decode } from "@msgpack/msgpack";
import type { Timeline } from "../box/timeline";
import { type Moment, openSocket, type Skeleton } from "../box/wire";
import { el } from "../dom";
import { Theatre } from "../theatre/theatre";

interface Job {
  skeleton: Skeleton;
  timeline: Timeline;
  dancers: number;
  width: number;
  height: number;
}

/** Get ready, and return what turns a moment into RGBA rows, the top one first. */
async function prepare({ skeleton, timeline, dancers, width, height }: Job): Promise<(moment: Moment) => ImageData> {
  const theatre = new Theatre(skeleton, { lyrics: true });
  theatre.element.style.cssText = `position:relative;width:${width}px;height:${height}px;visibility:hidden`;
  document.body.append(theatre.element);
  Object.assign(window, { theatre });
  await Promise.all([theatre.follow(timeline), theatre.cast.assemble(dancers)]);
  if (!theatre.cast.call(dancers).every(Boolean)) throw new Error("an avatar did not load");
  const sheet = el("canvas", { width, height }).getContext("2d", { willReadFrequently: true })!;
  return (moment) => {
    theatre.draw(moment);
    const captions = theatre.captions.canvas;
    const strip = (captions.height * width) / captions.width;
    sheet.drawImage(theatre.renderer.domElement, 0, 0, width, height);
    sheet.drawImage(captions, 0, height - strip, width, strip);
    const pixels = sheet.getImageData(0, 0, width, height);
    if (theatre.dark) throw new Error("its GPU process crashed or ran out of memory");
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
      .then((paint) => socket.send(paint(message as Moment).data))
      .catch((error: unknown) => socket.send(String(error))); // text, where pixels were due, is a failure
  }
};
