import { MathUtils, Quaternion } from "three";
import { indexAt } from "./timeline";
import type { Moment, Pose } from "./wire";

const { lerp, clamp } = MathUtils;
const LONGEST_STEP = 1; // seconds of a song between two frames that follow on from each other

export function mixPoses(from: Pose, to: Pose, share: number): Pose {
  const rotations = new Array<number>(to.rotations.length);
  for (let at = 0; at < rotations.length; at += 4) {
    Quaternion.slerpFlat(rotations, at, from.rotations, at, to.rotations, at, share);
  }
  return {
    rotations,
    hips: to.hips.map((value, axis) => lerp(from.hips[axis], value, share)),
    channels: to.channels.map((value, channel) => lerp(from.channels[channel], value, share)),
  };
}

/** A song's time jumps at a seek or a new song, and what lies between the two never happened. */
function mixTimes(from: number | null, to: number | null, share: number): number | null {
  if (from === null || to === null) return to;
  const hasJumped = Math.abs(to - from) > LONGEST_STEP;
  return hasJumped ? to : lerp(from, to, share);
}

/** The moment at `clock`, between its neighbours among `frames`, which are in order and at least one. */
export function momentAt(frames: readonly Moment[], clock: number): Moment {
  const index = Math.max(
    0,
    indexAt(frames, clock, (frame) => frame.clock),
  );
  const [from, to] = [frames[index], frames[index + 1]];
  if (!to) return { ...from, clock };
  const share = clamp((clock - from.clock) / (to.clock - from.clock), 0, 1);
  return {
    clock,
    time: mixTimes(from.time, to.time, share),
    lights: share < 0.5 ? from.lights : to.lights,
    dancers: to.dancers.map((pose, dancer) => mixPoses(from.dancers[dancer] ?? pose, pose, share)),
  };
}
