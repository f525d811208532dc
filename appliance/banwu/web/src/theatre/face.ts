import type { VRM } from "@pixiv/three-vrm";
import { Mesh } from "three";

const HAPPY_SHARE = 0.3; // most avatars' `happy` shuts the eyes, so a smile takes only a little of it

/** What VRChat, VRoid, ARKit and MMD call their morphs, in lower case with no separators, the likeliest first. */
const MORPH_NAMES = {
  blinkLeft: [/(blink|eyeclosed?|wink)(left|l)$/, /^ウィンク2?$/],
  blinkRight: [/(blink|eyeclosed?|wink)(right|r)$/, /^ウィンク2?右$/],
  blink: [/(blink|eyes?closed?)$/, /^まばたき$/],
  aa: [/(vrcvaa|visemeaa|mtha)$/, /^(a|aa|あ)$/, /(jawopen|mouthopen)$/],
  smile: [/(mthfun|mouthsmile(left|right|l|r)?)$/, /^(smile|にやり|にっこり)$/],
};

/** Sets one part of a face, from 0 to 1. */
type Control = (weight: number) => void;

/** Moves an avatar's eyelids and mouth: by the expressions that it declares, or else by morphs with well-known names. */
export class Face {
  private readonly links: { channel: number; control?: Control }[];

  constructor(
    private readonly vrm: VRM,
    channels: string[],
  ) {
    const controls = {
      mouth: this.expression("aa") ?? this.morphs(MORPH_NAMES.aa),
      smile: this.expression("smile") ?? this.expression("happy", HAPPY_SHARE) ?? this.morphs(MORPH_NAMES.smile),
      ...(this.eyelids((name) => this.expression(name)) ?? this.eyelids((name) => this.morphs(MORPH_NAMES[name]))),
    };
    this.links = Object.entries(controls).map(([name, control]) => ({ channel: channels.indexOf(name), control }));
  }

  show(channels: number[]): void {
    for (const { channel, control } of this.links) control?.(channels[channel]);
    this.vrm.expressionManager?.update();
  }

  /** An avatar that cannot wink shuts both eyes with the left one. */
  private eyelids(find: (name: "blink" | "blinkLeft" | "blinkRight") => Control | undefined) {
    const [leftBlink, rightBlink, both] = [find("blinkLeft"), find("blinkRight"), find("blink")];
    if (leftBlink && rightBlink) return { leftBlink, rightBlink };
    return both && { leftBlink: both };
  }

  /** Exporters declare every preset, also those that move nothing. */
  private expression(name: string, share = 1): Control | undefined {
    const expression = this.vrm.expressionManager?.getExpression(name);
    if (!expression?.binds.length) return undefined;
    return (weight) => (expression.weight = weight * share);
  }

  private morphs(names: RegExp[]): Control | undefined {
    const all: { name: string; weights: number[]; index: number }[] = [];
    this.vrm.scene.traverse((part) => {
      if (!(part instanceof Mesh)) return;
      for (const [name, index] of Object.entries(part.morphTargetDictionary ?? {})) {
        const plain = name.normalize("NFKC").toLowerCase().replace(/[\s._-]/g, "");
        all.push({ name: plain, weights: part.morphTargetInfluences!, index });
      }
    });
    const found = names.map((pattern) => all.filter(({ name }) => pattern.test(name))).find((each) => each.length);
    return found && ((weight) => found.forEach(({ weights, index }) => (weights[index] = weight)));
  }
}
