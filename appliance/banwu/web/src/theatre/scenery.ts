import {
  AdditiveBlending,
  type BufferGeometry,
  DoubleSide,
  Group,
  MathUtils,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  type ShaderMaterialParameters,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Lighting } from "./lighting";
import { bands, copies, spokes } from "./set-shapes";
import beamFragment from "./shaders/beam.frag?raw";
import beamVertex from "./shaders/beam.vert?raw";
import common from "./shaders/common.glsl?raw";
import floorFragment from "./shaders/floor.frag?raw";
import floorCommon from "./shaders/floor.glsl?raw";
import floorVertex from "./shaders/floor.vert?raw";
import meterFragment from "./shaders/meter.frag?raw";
import meterVertex from "./shaders/meter.vert?raw";
import rippleFragment from "./shaders/ripple.frag?raw";
import rippleVertex from "./shaders/ripple.vert?raw";
import sparkFragment from "./shaders/spark.frag?raw";
import sparkVertex from "./shaders/spark.vert?raw";
import wallFragment from "./shaders/wall.frag?raw";
import wallCommon from "./shaders/wall.glsl?raw";
import wallVertex from "./shaders/wall.vert?raw";

const WALL_Z = -4.5; // metres
const FAR = 50; // the radius of the wall and the floor, so that no shot on any screen finds an edge
const RAYS = 16;
const RAY_EDGES = [-0.016, 0.04, 0.46, 0.516]; // shares of a ray's sector, where it fades in and out
const BOTH_SIDES = [1, -1]; // the wall, and its reflection
const FLOOR_SPOKES = 32;
/** The radii of the rings: inside the band with the tubes, across it, and outside it. */
const WALL_RINGS = {
  inner: [0, 0.7, 1.1, 1.35],
  sharp: [1.35, 1.86, 2.02],
  outer: [2.02, 2.4, 3.1, 4.3, 6.5, 11, FAR],
};
const FLOOR_RINGS = { inner: [0, 0.45, 0.9, 1.25, 1.55], sharp: [1.55, 2.15], outer: [2.15, 2.45, 3.2, 8, FAR] };
const RIPPLE_BAND = [-0.16, 0.16]; // as far as its glow shows
const FAINTEST_RIPPLE = 0.02; // of a full pulse
const [FIRST_METER, METERS] = [9, 56]; // columns from the centre of the wall, and on each side
const LAMPS = [-1, -0.66, -0.3, 0.3, 0.66, 1];
const SPARKS = 90;

/** Later ones are drawn over earlier ones. The dancers and their reflections come first, and hide all of these. */
const ORDER = { wall: 1, onWall: -6, air: -5, floor: -3, onFloor: -2 };
const GLOW = { transparent: true, blending: AdditiveBlending };

type Program = [vertex: string, fragment: string];
type Rings = typeof WALL_RINGS;

/**
 * The wall, the floor and the air, with no textures.
 *
 * Pixels are what a weak GPU or a CPU runs out of. So the wall and the floor are discs whose soft light is worked out
 * at the vertices, and only the band that holds the neon tubes is shaded pixel by pixel.
 */
export class Scenery {
  readonly object = new Group();
  private readonly patterns = new Group();
  private readonly ripples = new Group();
  private readonly effects = { value: 1 };
  private readonly wallSize = { value: 0 };
  private readonly floorSize = { value: 0 };

  constructor(private readonly lighting: Lighting) {
    const onFloor = { uniforms: { size: this.floorSize } };
    const [wallSpokes, floorSpokes] = [spokes(RAYS, RAY_EDGES), spokes(FLOOR_SPOKES)];
    const wall = (radii: number[]) => bands(radii, wallSpokes, BOTH_SIDES);
    const floor = (radii: number[]) => bands(radii, floorSpokes);
    this.object.add(
      ...this.disc(wall, WALL_RINGS, [wallVertex, wallFragment], ORDER.wall, {}),
      ...this.disc(floor, FLOOR_RINGS, [floorVertex, floorFragment], ORDER.floor, { ...onFloor, transparent: true }),
      this.patterns,
    );

    const ripple: Program = [rippleVertex, rippleFragment];
    this.ripples.add(
      this.piece(wall(RIPPLE_BAND), ripple, ORDER.onWall, { ...GLOW, defines: { ON_WALL: true } }),
      this.piece(floor(RIPPLE_BAND), ripple, ORDER.onFloor, { ...GLOW, ...onFloor }),
    );

    const columns = Array.from({ length: METERS }, (_, column) => FIRST_METER + column);
    const meters = copies(new PlaneGeometry(2, 2, 1, 2), [...columns, ...columns.map((column) => -column)]);
    const beams = copies(new PlaneGeometry(2, 1).translate(0, 0.5, 0), LAMPS);
    const sparks = copies(new PlaneGeometry(2, 2), [...Array(SPARKS).keys()]);
    this.patterns.add(
      this.piece(meters, [meterVertex, meterFragment], ORDER.onWall, GLOW),
      this.piece(beams, [beamVertex, beamFragment], ORDER.air, GLOW),
      this.piece(sparks, [sparkVertex, sparkFragment], ORDER.air, GLOW),
      this.ripples,
    );
  }

  /** The set grows with the troupe. */
  update(dancers: number, effects: boolean, seconds: number): void {
    this.patterns.visible = effects;
    this.effects.value = Number(effects);
    this.ripples.visible = this.lighting.pulse.value > FAINTEST_RIPPLE;
    const size = MathUtils.clamp(0.7 + 0.22 * dancers, 1, 2.1);
    this.floorSize.value = MathUtils.damp(this.floorSize.value || size, size, 2, seconds);
    this.wallSize.value = Math.sqrt(this.floorSize.value);
  }

  private disc(
    shape: (radii: number[]) => BufferGeometry,
    { inner, sharp, outer }: Rings,
    program: Program,
    order: number,
    extras: ShaderMaterialParameters,
  ): Mesh[] {
    return [
      this.piece(mergeGeometries([shape(inner), shape(outer)]), program, order, extras),
      this.piece(shape(sharp), program, order, { ...extras, defines: { SHARP: true } }),
    ];
  }

  private piece(shape: BufferGeometry, program: Program, order: number, extras: ShaderMaterialParameters): Mesh {
    const { night, first, second, energy, pulse, age, drift } = this.lighting;
    const uniforms = { night, first, second, energy, pulse, age, drift, size: this.wallSize, effects: this.effects };
    const [vertexShader, fragmentShader] = program.map((main) => common + wallCommon + floorCommon + main);
    const material = new ShaderMaterial({
      ...extras,
      vertexShader,
      fragmentShader,
      uniforms: { ...uniforms, ...extras.uniforms },
      defines: { WALL_Z: `(${WALL_Z})`, FAR: FAR.toFixed(1), RAYS: RAYS.toFixed(1), ...extras.defines },
      depthWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
    });
    return Object.assign(new Mesh(shape, material), { renderOrder: order, frustumCulled: false });
  }
}
