import { MathUtils } from "three";
import { mixPoses, momentAt } from "../box/reel";
import type { Frame, Moment, Pose, Skeleton } from "../box/wire";
import { IDLE_LIGHTS, idlePose } from "./idle";

export const DELAY = 0.04; // seconds behind the box, so that the next frame has usually come
const KEPT_FRAMES = 180; // the quickest of these sets the clock
const STALE = 0.5; // seconds without a frame before the page idles by itself
const HANDOVER = 0.6; // seconds to ease between the box's poses and the page's own

/** Frames as they arrive, turned into a smooth performance that carries on when they stop. */
export class Live {
  lights = IDLE_LIGHTS; // of the latest state; they hold for the frames that follow it
  private frames: (Moment & { lag: number })[] = [];
  private idling = true;
  private handover = { at: 0, from: [] as Pose[] };
  private shown: Pose[] = [];

  receive(frame: Frame, now: number): void {
    const last = this.frames[this.frames.length - 1] as Moment | undefined;
    if (last && Math.abs(frame.clock - last.clock) > STALE) this.frames = []; // perhaps a new boot, with a new clock
    this.frames.push({ ...frame, lights: this.lights, lag: now - frame.clock });
    if (this.frames.length > KEPT_FRAMES) this.frames.shift();
  }

  /** The box's clock at a time of the page's. */
  boxClock(now: number): number {
    return now - Math.min(...this.frames.map((frame) => frame.lag));
  }

  /** The time in the song that is to be seen now, going by a frame that has been received. */
  songTime({ time, rate, clock }: Frame, now: number): number | null {
    return time === null ? null : time + rate * (this.boxClock(now) - DELAY - clock);
  }

  momentAt(now: number, skeleton: Skeleton): Moment {
    const clock = this.boxClock(now) - DELAY;
    const idling = !this.frames.length || clock > this.frames[this.frames.length - 1].clock + STALE;
    if (idling !== this.idling) this.handover = { at: now, from: this.shown };
    this.idling = idling;

    const { at, from } = this.handover;
    const moment = idling ? this.idleMoment(now, skeleton) : momentAt(this.frames, clock);
    const eased = MathUtils.smoothstep(now, at, at + HANDOVER);
    const easeIn = (pose: Pose, dancer: number) => mixPoses(from[dancer] ?? pose, pose, eased);
    this.shown = eased < 1 ? moment.dancers.map(easeIn) : moment.dancers;
    return { clock: now, time: moment.time, lights: moment.lights, dancers: this.shown };
  }

  /** Each dancer idles where the box left her. */
  private idleMoment(now: number, skeleton: Skeleton): Moment {
    const { from } = this.handover;
    const spots = from.length ? from.map((pose) => pose.hips) : [[0, 0, 0]];
    const dancers = spots.map((spot, dancer) => idlePose(skeleton, spot, now + dancer));
    return { clock: now, time: null, lights: IDLE_LIGHTS, dancers };
  }
}
