export interface Quality {
  pixels: number; // the most that are drawn; the browser stretches them over the screen
  fineMesh: boolean; // for a built-in lead, however small she is on the screen
  reflections: boolean;
  effects: boolean; // beams, sparks and the wall's fine patterns
  smoothing: boolean; // of the dancers' edges, where there is no GPU to multisample them
  outlines: boolean;
}

/** From the best to the cheapest. Weak GPUs run out of fill rate first, so pixels go first. */
export const QUALITIES: readonly Quality[] = [
  { pixels: 1920 * 1080, fineMesh: true, reflections: true, effects: true, smoothing: true, outlines: true },
  { pixels: 1600 * 900, fineMesh: true, reflections: false, effects: true, smoothing: true, outlines: true },
  { pixels: 1280 * 720, fineMesh: false, reflections: false, effects: true, smoothing: true, outlines: true },
  { pixels: 1120 * 630, fineMesh: false, reflections: false, effects: false, smoothing: true, outlines: true },
  { pixels: 960 * 540, fineMesh: false, reflections: false, effects: false, smoothing: false, outlines: false },
  { pixels: 640 * 360, fineMesh: false, reflections: false, effects: false, smoothing: false, outlines: false },
];
