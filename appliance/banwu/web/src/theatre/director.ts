import { Box3, MathUtils, PerspectiveCamera, Vector3 } from "three";
import type { Timeline } from "../box/schema";
import { indexAt } from "../box/timeline";
import type { Dancer } from "./dancer";

/** The part of the screen that the dancers keep to, in shares of it from the top left. */
export interface Area {
  left: number;
  right: number;
  top: number;
  bottom: number;
  anchor?: number; // with it the camera holds still, and they stand this far from the left edge to the right
}

/** Degrees: round from the front at the start and the end of a phrase, and up from level. */
type Shot = readonly [from: number, to: number, pitch: number];
const FRONT: Shot = [0, 0, 5];
const SHOTS: Shot[] = [
  [-4, 4, 4],
  [20, 10, 6],
  [6, -6, -2],
  [-20, -10, 3],
  [-9, 9, 11],
  [11, 21, 0],
  [0, 0, 6],
  [-10, -20, 8],
];
const PHRASE_BARS = 4;
const SHORTEST_PHRASE = 5; // seconds; quicker bars go eight to a shot
const FIELD_OF_VIEW = 27;
const [HAND, SHOE] = [0.18, 0.14]; // metres that they are seen to reach past their joints
const ELBOW_ROOM = 0.5; // metres kept round the hips, so that the camera need not chase every gesture
const HEADROOM = 0.08;
const SKY = 0.85; // of the picture's height that a wide troupe and the air above it take
const [WIDEN, NARROW, PAN, GLIDE] = [7, 0.45, 1.6, 1.3]; // easing rates, a second

// For a camera that holds still:
const STEADY_DISTANCE = 16; // metres; from so far, a step forward hardly changes a dancer's size
const [STEADY_PITCH, TROUPE_PITCH] = [3, 6]; // degrees
const [STEADY_HEIGHT, FLOOR_ROOM] = [2.35, 0.12]; // metres from under the shoes to raised hands, and under the shoes
const REACH = 0.95; // metres to each side of a dancer's mark that she steps and reaches
const OUTERMOST_MARKS = [0, 1, 1.9, 2.95]; // metres from the lead, for no, one, two and three pairs behind her

function troupeWidth(count: number): number {
  return 2 * (OUTERMOST_MARKS[Math.floor(count / 2)] + REACH);
}

/** Screen heights for each metre, when that many dancers are filmed steadily within the area. */
export function steadyScale(count: number, area: Area, aspect: number): number {
  return Math.min((area.bottom - area.top) / STEADY_HEIGHT, ((area.right - area.left) * aspect) / troupeWidth(count));
}

/** When each phrase starts, and last when the song ends. */
function phrasesOf({ sections, downbeats, duration }: Timeline): number[] {
  const starts = sections.flatMap(({ start, end }) => {
    const bars = downbeats.filter((bar) => bar >= start - 0.01 && bar < end - 0.01);
    const step = bars[PHRASE_BARS] - bars[0] < SHORTEST_PHRASE ? 2 * PHRASE_BARS : PHRASE_BARS;
    const beginsPhrase = (bar: number) => bar > 0 && bar % step === 0;
    const leavesHalfAPhrase = (bar: number) => bar + step / 2 <= bars.length;
    return [start, ...bars.filter((_, bar) => beginsPhrase(bar) && leavesHalfAPhrase(bar))];
  });
  return [...starts, duration];
}

/** Chooses a shot for each phrase, and stands as near as keeps every dancer whole. */
export class Director {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.8, 80);
  private readonly aim = new Vector3();
  private readonly bounds = new Box3();
  private readonly point = new Vector3();
  private yaw = 0;
  private pitch = 0;
  private distance = 0;
  private shot?: Shot;
  private phrases: number[] = [];
  private gentle = true; // glides from shot to shot, and never cuts

  /** Without a timeline it stays at the front. */
  follow(timeline: Timeline | null): void {
    this.phrases = timeline ? phrasesOf(timeline) : [];
    this.gentle = timeline?.style === "lyrical" || timeline?.style === "tender";
  }

  film(dancers: Dancer[], time: number | null, area: Area, seconds: number): void {
    if (!dancers.length) return;
    if (area.anchor !== undefined) return this.filmSteadily(dancers, area, area.anchor, seconds);
    const phrase = time === null ? -1 : indexAt(this.phrases, time, (start) => start);
    const playing = time !== null && phrase >= 0 && phrase < this.phrases.length - 1;
    const shot = playing ? SHOTS[phrase % SHOTS.length] : FRONT;
    const share = playing ? MathUtils.inverseLerp(this.phrases[phrase], this.phrases[phrase + 1], time) : 0;
    const cut = !this.shot || (playing && shot !== this.shot && !this.gentle);
    const ease = (rate: number) => (cut ? 1 : 1 - Math.exp(-rate * seconds));
    this.shot = shot;

    const troupe = dancers.length > 1; // seen from higher and straighter, so that the back rows show
    this.yaw = MathUtils.lerp(this.yaw, MathUtils.lerp(shot[0], shot[1], share) * (troupe ? 0.45 : 1), ease(GLIDE));
    this.pitch = MathUtils.lerp(this.pitch, troupe ? 7 + shot[2] / 2 : shot[2], ease(GLIDE));
    this.camera.rotation.set(-this.pitch * MathUtils.DEG2RAD, this.yaw * MathUtils.DEG2RAD, 0, "YXZ");

    const room = dancers.flatMap(({ landmarks: { hips }, height }) =>
      [-1, 1].flatMap((side) => [
        { at: new Vector3(hips.x + side * ELBOW_ROOM, 0, hips.z + 0.12), radius: 0 },
        { at: new Vector3(hips.x + side * ELBOW_ROOM, height + HEADROOM, hips.z), radius: 0 },
      ]),
    );
    const flesh = dancers.flatMap(({ landmarks: { head, leftHand, rightHand, leftFoot, rightFoot }, crown }) => [
      { at: head, radius: crown },
      ...[leftHand, rightHand].map((at) => ({ at, radius: HAND })),
      ...[leftFoot, rightFoot].map((at) => ({ at, radius: SHOE })),
    ]);
    const all = [...room, ...flesh];
    this.bounds.makeEmpty();
    for (const { at } of all) this.bounds.expandByPoint(at);
    // A wide troupe leaves height to spare, which goes to the lights above it and not to the floor before it.
    const { min, max } = this.bounds;
    max.y = Math.max(
      max.y,
      (SKY * (max.x - min.x) * (area.bottom - area.top)) / (area.right - area.left) / Math.max(this.camera.aspect, 1),
    );
    this.aim.lerp(this.bounds.getCenter(this.point), ease(PAN));

    const wanted = this.distanceFor(all, area);
    this.distance = MathUtils.lerp(this.distance, wanted, ease(wanted > this.distance ? WIDEN : NARROW));
    this.distance = Math.max(this.distance, this.distanceFor(flesh, area) * 0.97); // areas leave this much margin
    this.pointCamera(this.distance, FIELD_OF_VIEW, (area.left + area.right) / 2, (area.top + area.bottom) / 2);
  }

  /** Over a video it neither zooms nor turns. It only slides sideways, to keep the dancers in their place. */
  private filmSteadily(dancers: Dancer[], area: Area, anchor: number, seconds: number): void {
    const places = dancers.map(({ landmarks }) => landmarks.hips.x);
    const middle = (Math.min(...places) + Math.max(...places)) / 2;
    const across = this.shot ? MathUtils.damp(this.aim.x, middle, PAN, seconds) : middle;
    this.shot = FRONT;
    this.aim.set(across, STEADY_HEIGHT / 2 - FLOOR_ROOM, 0);
    this.camera.rotation.set(-(dancers.length > 1 ? TROUPE_PITCH : STEADY_PITCH) * MathUtils.DEG2RAD, 0, 0, "YXZ");

    const scale = steadyScale(dancers.length, area, this.camera.aspect);
    const halfWidth = (troupeWidth(dancers.length) * scale) / this.camera.aspect / 2;
    this.pointCamera(
      STEADY_DISTANCE,
      2 * Math.atan(1 / (2 * scale * STEADY_DISTANCE)) * MathUtils.RAD2DEG,
      MathUtils.lerp(area.left + halfWidth, area.right - halfWidth, anchor),
      area.bottom - (STEADY_HEIGHT * scale) / 2,
    );
  }

  /** Stand back from the aim, and show it at `x` and `y`, in shares of the screen from the top left. */
  private pointCamera(distance: number, fieldOfView: number, x: number, y: number): void {
    const { camera } = this;
    camera.position.set(0, 0, distance).applyQuaternion(camera.quaternion).add(this.aim);
    camera.fov = fieldOfView;
    camera.setViewOffset(camera.aspect, 1, camera.aspect * (0.5 - x), 0.5 - y, camera.aspect, 1);
  }

  private distanceFor(balls: { at: Vector3; radius: number }[], area: Area): number {
    const slope = Math.tan((FIELD_OF_VIEW / 2) * MathUtils.DEG2RAD);
    const [wide, tall] = [slope * this.camera.aspect * (area.right - area.left), slope * (area.bottom - area.top)];
    const intoView = this.camera.quaternion.clone().invert();
    return balls.reduce((distance, { at, radius }) => {
      const { x, y, z } = this.point.subVectors(at, this.aim).applyQuaternion(intoView);
      return Math.max(distance, z + (Math.abs(x) + radius) / wide, z + (Math.abs(y) + radius) / tall);
    }, 0);
  }
}
