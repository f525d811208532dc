import type { VRM, VRMHumanBoneName } from "@pixiv/three-vrm";
import { type Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { Pose, Skeleton } from "../box/wire";
import { Arms } from "./arms";
import { measureFlesh } from "./flesh";
import { Hand } from "./hands";

const LEG = ["UpperLeg", "LowerLeg", "Foot", "Toes"];
const SIDES = ["left", "right"] as const;
const [rotation, step, product] = [new Quaternion(), new Quaternion(), new Quaternion()];
const [place, offset] = [new Vector3(), new Vector3()];

/** An avatar's own bone, whose axes at rest may point anywhere. */
class Joint {
  private readonly before: Quaternion;
  private readonly after: Quaternion;

  constructor(private readonly node: Object3D) {
    this.after = node.getWorldQuaternion(new Quaternion());
    this.before = node.quaternion.clone().multiply(this.after.clone().invert());
  }

  /** Turn it about the stage's axes as they lie in the T-pose. */
  turn(by: Quaternion): void {
    this.node.quaternion.copy(product.multiplyQuaternions(this.before, by).multiply(this.after));
  }
}

/** Where the ankles and toes are against the hips. */
class Legs {
  readonly middle = new Vector3(); // between the ankles
  drop = 0; // of the lowest sole

  constructor(
    private readonly chains: number[][],
    private readonly rest: Vector3[],
  ) {}

  measure(rotations: number[]): this {
    this.drop = -Infinity;
    this.middle.set(0, 0, 0);
    for (const chain of this.chains) {
      rotation.fromArray(rotations);
      place.set(0, 0, 0);
      chain.forEach((bone, link) => {
        place.add(offset.subVectors(this.rest[bone], this.rest[chain[link - 1] ?? 0]).applyQuaternion(rotation));
        rotation.multiply(step.fromArray(rotations, bone * 4));
        if (link >= LEG.indexOf("Foot")) this.drop = Math.max(this.drop, this.rest[bone].y - place.y);
        if (link === LEG.indexOf("Foot")) this.middle.addScaledVector(place, 1 / this.chains.length);
      });
    }
    return this;
  }
}

/** Puts the box's poses on an avatar of any proportions, which stands at the origin facing +Z. */
export class Retarget {
  private readonly joints: (Joint | undefined)[];
  private readonly carried: Quaternion[];
  private readonly hands: { hand: Hand; fingers: (Joint | undefined)[] }[];
  private readonly hips: Object3D;
  private readonly intoHips: Matrix4;
  private readonly stride: number; // its legs against the dance's
  private readonly danced: Legs;
  private readonly own: Legs;
  private readonly arms: Arms;

  constructor(
    vrm: VRM,
    private readonly skeleton: Skeleton,
  ) {
    const { bones, parents, offsets, channels } = skeleton;
    const node = (name: string) => vrm.humanoid.getRawBoneNode(name as VRMHumanBoneName);
    const joint = (name: string) => (node(name) ? new Joint(node(name)!) : undefined);
    this.joints = bones.map(joint);
    this.carried = bones.map(() => new Quaternion());
    this.hands = SIDES.map((side) => new Hand(side, channels)).map((hand) => ({
      hand,
      fingers: hand.bones.map(joint),
    }));
    this.hips = node("hips")!;
    this.intoHips = this.hips.parent!.matrixWorld.clone().invert();

    const [danced, own]: Vector3[][] = [[], []];
    bones.forEach((name, bone) => {
      const fromParent = (rest: Vector3[]) =>
        new Vector3().fromArray(offsets[bone]).add(rest[parents[bone]] ?? new Vector3());
      danced.push(fromParent(danced));
      own.push(node(name)?.getWorldPosition(new Vector3()) ?? fromParent(own));
    });
    const chains = SIDES.map((side) => LEG.map((part) => bones.indexOf(side + part)));
    const length = (rest: Vector3[]) => rest[chains[0][0]].distanceTo(rest[chains[0][2]]);
    this.stride = length(own) / length(danced);
    this.danced = new Legs(chains, danced);
    this.own = new Legs(chains, own);
    const isOwn = this.joints.map(Boolean);
    this.arms = new Arms(skeleton, danced, own, isOwn, measureFlesh(vrm));
  }

  /** Alone, it travels as far as its own legs take it; in a troupe it keeps its place in the formation. */
  apply(pose: Pose, seconds: number, alone: boolean): void {
    const { hips, channels } = pose;
    const rotations = this.arms.refit(pose.rotations, seconds);
    this.joints.forEach((joint, bone) => {
      const parent = this.skeleton.parents[bone];
      const turn = this.carried[bone].fromArray(rotations, bone * 4);
      if (parent >= 0 && !this.joints[parent]) turn.premultiply(this.carried[parent]); // a bone that it lacks
      joint?.turn(turn);
    });
    for (const { hand, fingers } of this.hands)
      hand.shape(channels, rotation, (finger, turn) => fingers[finger]?.turn(turn));

    const [danced, own] = [this.danced.measure(rotations), this.own.measure(rotations)];
    this.hips.position
      .fromArray(hips)
      .add(danced.middle)
      .multiplyScalar(alone ? this.stride : 1)
      .sub(own.middle)
      .setY(own.drop + (hips[1] - danced.drop) * this.stride)
      .applyMatrix4(this.intoHips);
  }
}
