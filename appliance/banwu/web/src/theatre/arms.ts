import { MathUtils, Quaternion, Vector3 } from "three";
import type { Skeleton } from "../box/wire";
import type { Flesh } from "./flesh";

const DANCED_HAND = 0.16; // metres from the wrist to the fingertips of the dance's own body
const PALM = 0.4; // of the way along a hand
const [TOGETHER, APART] = [0.16, 0.5]; // metres between the danced palms, within which they meet, and past which each is free
const HAND_RADIUS = 0.012; // metres; a hand may rest on the head
const STRAIGHTEST = 0.995; // of an arm's length, that it may be stretched to
const MEETING_ROUNDS = 3; // hands that are pushed out of the head part, and must be brought together again
const MOST_SWINGS = 8;
const LONGEST_SWING = 0.25; // radians at a time, so that an arm follows the curve of the head
const RELEASE = 0.1; // seconds in which an arm falls most of the way back, once the head is out of its way
const NO_SWING = 1e-3; // radians

const [turn, inverse] = [new Quaternion(), new Quaternion()];
const [point, lever, axis, swing, skull] = [0, 1, 2, 3, 4].map(() => new Vector3());
const [gap, wantedGap, error, goal] = [0, 1, 2, 3].map(() => new Vector3());

/** A body's joints, from its hips, for given turns of its bones on the stage. */
class Figure {
  readonly places: Vector3[];
  private readonly parents: number[];

  /** `isOwn` tells which bones the body has. */
  constructor(
    readonly rest: Vector3[],
    parents: number[],
    isOwn: boolean[],
  ) {
    const nearestOwn = (bone: number): number => (bone < 0 || isOwn[bone] ? bone : nearestOwn(parents[bone]));
    this.parents = parents.map(nearestOwn);
    this.places = rest.map(() => new Vector3());
  }

  pose(turns: Quaternion[]): void {
    this.parents.forEach((parent, bone) => parent >= 0 && this.place(bone, turns));
  }

  place(bone: number, turns: Quaternion[]): void {
    const parent = this.parents[bone];
    this.places[bone].subVectors(this.rest[bone], this.rest[parent]);
    this.places[bone].applyQuaternion(turns[parent]).add(this.places[parent]);
  }
}

/** One arm of a figure. Its methods change `turns`, and the hand keeps facing as the dance has it. */
class Arm {
  readonly bones: number[]; // the upper arm, the forearm and the hand
  private readonly toFingertips: Vector3;
  private readonly swung = new Quaternion(); // out of the head, so far

  constructor(
    side: "left" | "right",
    names: string[],
    private readonly figure: Figure,
    private readonly turns: Quaternion[],
    handLength: number,
  ) {
    this.bones = ["UpperArm", "LowerArm", "Hand"].map((part) => names.indexOf(side + part));
    this.toFingertips = new Vector3(side === "left" ? handLength : -handLength, 0, 0);
  }

  /** The point that lies a share of the way from the wrist to the fingertips. */
  onHand(share: number, into: Vector3): Vector3 {
    const hand = this.bones[2];
    into.copy(this.toFingertips).multiplyScalar(share);
    return into.applyQuaternion(this.turns[hand]).add(this.figure.places[hand]);
  }

  /** Move the wrist by `way`, or as far as it reaches, bending the elbow in the plane in which it is bent. */
  moveWrist(way: Vector3): void {
    const [shoulder, elbow, wrist] = this.bones.map((bone) => this.figure.places[bone]);
    goal.addVectors(wrist, way).sub(shoulder);
    const [upper, lower] = [lever.subVectors(elbow, shoulder), point.subVectors(wrist, elbow)];
    const [a, b] = [upper.length(), lower.length()];
    const reach = Math.min(goal.length(), Math.max(STRAIGHTEST * (a + b), wrist.distanceTo(shoulder)));
    const bend = Math.acos(MathUtils.clamp((reach ** 2 - a * a - b * b) / (2 * a * b), -1, 1));
    axis.crossVectors(upper, lower).normalize();
    if (axis.lengthSq()) this.rotate(1, turn.setFromAxisAngle(axis, bend - upper.angleTo(lower)));
    this.rotate(0, turn.setFromUnitVectors(point.subVectors(wrist, shoulder).normalize(), goal.normalize()));
  }

  /** Start from most of the last frame's swing, so that the arm slides round the head and never jumps across it. */
  keepSwing(seconds: number): void {
    this.rotate(0, this.swung.slerp(turn.identity(), 1 - Math.exp(-seconds / RELEASE)));
  }

  /** Swing the arm from its shoulder until the forearm and the hand are out of a head, whose centre is given. */
  leaveHead(flesh: Flesh, centre: Vector3, headTurn: Quaternion, remember: boolean): void {
    const [shoulder, elbow, wrist] = this.bones.map((bone) => this.figure.places[bone]);
    inverse.copy(headTurn).invert();
    let radians = 0;
    function pushOut(ball: Vector3, radius: number): void {
      lever.subVectors(ball, shoulder);
      const share = flesh.skull.shareOut(axis.copy(ball.sub(centre)).applyQuaternion(inverse), radius);
      if (share >= 1 || share === 0) return;
      axis.crossVectors(lever, ball).multiplyScalar((1 / share - 1) / lever.lengthSq());
      swing.add(axis);
      radians = Math.max(radians, axis.length());
    }
    for (let round = 0; round < MOST_SWINGS; round++) {
      radians = 0;
      swing.set(0, 0, 0);
      for (const share of [0.25, 0.5, 0.75, 1]) pushOut(point.lerpVectors(elbow, wrist, share), flesh.forearmRadius);
      for (const share of [PALM, 0.9]) pushOut(this.onHand(share, point), HAND_RADIUS);
      if (radians < NO_SWING) return;
      this.rotate(0, turn.setFromAxisAngle(swing.normalize(), Math.min(radians, LONGEST_SWING)));
      if (remember) this.swung.premultiply(turn);
    }
  }

  /** Turn the arm about its shoulder (0) or its elbow (1). */
  private rotate(joint: number, by: Quaternion): void {
    for (let link = joint; link < 2; link++) {
      this.turns[this.bones[link]].premultiply(by).normalize();
      this.figure.place(this.bones[link + 1], this.turns);
    }
  }
}

/** Fits a dance's arms to an avatar, so that its hands meet where the dance's do, and stay out of its head. */
export class Arms {
  private readonly turns: Quaternion[]; // of each bone on the stage
  private readonly figures: Figure[];
  private readonly dancedArms: Arm[];
  private readonly ownArms: Arm[];
  private readonly head: number;

  /** `danced` and `own` are the joints' places in the T-pose. */
  constructor(
    private readonly skeleton: Skeleton,
    danced: Vector3[],
    own: Vector3[],
    isOwn: boolean[],
    private readonly flesh: Flesh,
  ) {
    const { bones, parents } = skeleton;
    this.turns = bones.map(() => new Quaternion());
    this.head = bones.indexOf("head");
    const all = bones.map(() => true);
    this.figures = [new Figure(danced, parents, all), new Figure(own, parents, isOwn)];
    const armsOf = (figure: Figure, handLength: number) =>
      (["left", "right"] as const).map((side) => new Arm(side, bones, figure, this.turns, handLength));
    this.dancedArms = armsOf(this.figures[0], DANCED_HAND);
    this.ownArms = armsOf(this.figures[1], flesh.handLength);
  }

  /** A pose's rotations, with those of the arms changed. `seconds` have passed since the last pose. */
  refit(rotations: number[], seconds: number): number[] {
    const { turns, ownArms, flesh, head } = this;
    const { parents } = this.skeleton;
    turns.forEach((own, bone) => {
      own.fromArray(rotations, bone * 4);
      if (parents[bone] >= 0) own.premultiply(turns[parents[bone]]);
    });
    for (const figure of this.figures) figure.pose(turns);
    skull.copy(flesh.skull.centre).applyQuaternion(turns[head]).add(this.figures[1].places[head]);

    const meeting = 1 - MathUtils.smoothstep(betweenPalms(this.dancedArms, wantedGap).length(), TOGETHER, APART);
    for (let round = 0; round < (meeting > 0 ? MEETING_ROUNDS : 1); round++) {
      const share = round === 0 ? meeting : meeting ** 4; // only hands that really meet insist on it
      error.subVectors(wantedGap, betweenPalms(ownArms, gap)).multiplyScalar(share / 2);
      for (const arm of ownArms) {
        if (meeting > 0) arm.moveWrist(error);
        error.negate();
        if (round === 0) arm.keepSwing(seconds);
        arm.leaveHead(flesh, skull, turns[head], round === 0);
      }
    }

    const refitted = [...rotations];
    for (const bone of ownArms.flatMap((arm) => arm.bones))
      turn.copy(turns[parents[bone]]).invert().multiply(turns[bone]).toArray(refitted, bone * 4);
    return refitted;
  }
}

/** The way from the right palm to the left. */
function betweenPalms([left, right]: Arm[], into: Vector3): Vector3 {
  return left.onHand(PALM, into).sub(right.onHand(PALM, point));
}
