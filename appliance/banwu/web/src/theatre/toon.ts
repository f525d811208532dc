import type { MToonMaterial, VRM } from "@pixiv/three-vrm";
import {
  type BufferGeometry,
  type Color,
  DoubleSide,
  Float32BufferAttribute,
  FrontSide,
  type IUniform,
  LinearMipmapNearestFilter,
  MathUtils,
  Mesh,
  NoColorSpace,
  ShaderMaterial,
  type Texture,
  Vector2,
  Vector3,
} from "three";
import { el } from "../dom";
import fragmentShader from "./shaders/toon.frag?raw";
import vertexShader from "./shaders/toon.vert?raw";

export const KEY_LIGHT = new Vector3(-0.45, 0.6, 1).normalize();
const RICHNESS = 0.6; // shade is richer as well as darker: a colour's weakest channels keep only this share of the tint
const DARKEST = 0.02; // added to both sides of a ratio of colours, which near black would be noise

/** The part of MToon that the built-in avatars use, at a fraction of its cost in fill rate and in uniforms. */
class Toon extends ShaderMaterial {
  readonly isOutline: boolean;

  constructor(mtoon: MToonMaterial, rim: IUniform<Color>) {
    const [middle, blur] = [-mtoon.shadingShiftFactor, 1 - mtoon.shadingToonyFactor];
    const values = {
      lit: mtoon.map,
      light: KEY_LIGHT,
      terminator: new Vector2(middle - blur, middle + blur),
      outline: mtoon.outlineWidthFactor,
      ink: mtoon.outlineColorFactor.clone().convertLinearToSRGB(),
    };
    const uniforms = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));
    const defines = { OUTLINE: mtoon.isOutline, SHADED: hasShade(mtoon), RICHNESS };
    super({ vertexShader, fragmentShader, defines, side: mtoon.side, uniforms: { ...uniforms, rim } });
    this.isOutline = mtoon.isOutline;
    // Painted colours go to the screen as they are.
    Object.assign(mtoon.map ?? {}, { colorSpace: NoColorSpace, minFilter: LinearMipmapNearestFilter });
  }
}

function hasShade({ map, shadeMultiplyTexture }: MToonMaterial): boolean {
  return shadeMultiplyTexture !== null && shadeMultiplyTexture.image !== map?.image;
}

/** A texture's colour at each vertex, from 0 to 1. No texture is white. */
function coloursAtVertices(texture: Texture | null, { attributes: { uv } }: BufferGeometry): number[][] {
  if (!texture) return Array.from({ length: uv.count }, () => [1, 1, 1]);
  const image = texture.image as ImageBitmap;
  const { width, height } = image;
  const pen = el("canvas", { width, height }).getContext("2d", { willReadFrequently: true })!;
  pen.drawImage(image, 0, 0);
  const { data } = pen.getImageData(0, 0, width, height);
  const pixel = (share: number, side: number) => MathUtils.clamp(Math.floor(share * side), 0, side - 1);
  return Array.from({ length: uv.count }, (_, vertex) => {
    const start = 4 * (pixel(uv.getY(vertex), height) * width + pixel(uv.getX(vertex), width));
    return [data[start] / 255, data[start + 1] / 255, data[start + 2] / 255];
  });
}

/** Shade and outline vary only from part to part. Kept in the vertices, they leave a pixel one texture to read. */
function bakeShade(geometry: BufferGeometry, mtoon: MToonMaterial): void {
  const textures = [mtoon.map, mtoon.shadeMultiplyTexture, mtoon.outlineWidthMultiplyTexture];
  const [lit, shaded, widths] = textures.map((texture) => coloursAtVertices(texture, geometry));
  const tints = lit.flatMap((colour, vertex) =>
    colour.map((value, channel) => {
      const untinted = value * MathUtils.lerp(RICHNESS, 1, value);
      return (shaded[vertex][channel] + DARKEST) / (untinted + DARKEST);
    }),
  );
  const hull = shaded.flatMap((colour, vertex) => [...colour, widths[vertex][1]]);
  geometry.setAttribute("shadeTint", new Float32BufferAttribute(tints, 3));
  geometry.setAttribute("hull", new Float32BufferAttribute(hull, 4));
}

/** An outline is a hull of back faces, so while it is drawn the skin needs none of its own. */
function leaveBackFacesToOutline(skin: Toon, outline: Toon): void {
  if (skin.side !== DoubleSide) return;
  skin.onBeforeRender = () => (skin.side = outline.visible ? FrontSide : DoubleSide);
}

/** Shade a built-in avatar cheaply, with its edges catching the colour `rim`. */
export function simplifyShading(vrm: VRM, rim: IUniform<Color>): void {
  const toons = new Map(vrm.materials?.map((material) => [material, new Toon(material as MToonMaterial, rim)]));
  vrm.scene.traverse((part) => {
    if (!(part instanceof Mesh)) return;
    const mesh = part as Mesh;
    const mtoons = [mesh.material].flat() as MToonMaterial[];
    const [skin, outline] = mtoons.map((mtoon) => toons.get(mtoon)!);
    if (outline || hasShade(mtoons[0])) bakeShade(mesh.geometry, mtoons[0]);
    if (outline) leaveBackFacesToOutline(skin, outline);
    mesh.material = outline ? [skin, outline] : skin;
  });
  vrm.materials?.splice(0, Infinity, ...toons.values());
}
