import { Euler, Quaternion } from "three";
import type { Lights, Pose, Skeleton } from "../box/wire";

const BLINK_EVERY = 3.7; // seconds

/** The box's own idle lights, for while it is away. */
export const IDLE_LIGHTS: Lights = {
  background: "#170e48",
  primary: "#b455ff",
  secondary: "#2f9dff",
  energy: 0.25,
  punch: 0,
  pulse: null,
  shortest_gap: 0.345,
};

/** Standing on a spot, breathing and looking about, for while the box is away. */
export function idlePose({ bones, offsets, channels }: Skeleton, spot: number[], clock: number): Pose {
  const [breath, sway, glance] = [1.7, 0.9, 0.43].map((speed) => Math.sin(clock * speed));
  const radians: Record<string, [number, number, number]> = {
    spine: [0, 0.04 * glance, 0.025 * sway],
    chest: [-0.02 * breath, 0, 0.02 * sway],
    head: [0.02 * breath, 0.16 * glance, -0.08 * sway],
    leftUpperArm: [0, 0, -1.16 + 0.02 * breath],
    rightUpperArm: [0, 0, 1.16 - 0.02 * breath],
    leftLowerArm: [0, -0.3, 0],
    rightLowerArm: [0, 0.36, 0],
    leftHand: [0, 0, 0.3],
    rightHand: [0, 0, -0.3],
  };
  const blink = Math.max(0, 1 - Math.abs((clock % BLINK_EVERY) - 0.1) / 0.1);
  const face: Record<string, number> = { smile: 0.4, leftBlink: blink, rightBlink: blink };
  return {
    hips: [spot[0], offsets[0][1], spot[2]],
    rotations: bones.flatMap((bone) => new Quaternion().setFromEuler(new Euler(...(radians[bone] ?? []))).toArray()),
    channels: channels.map((channel) => face[channel] ?? 0),
  };
}
