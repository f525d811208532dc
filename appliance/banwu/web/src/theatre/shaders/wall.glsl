// The back wall: a moon gate of light between two banks of level meters. Below the floor it is its own reflection.
const float GATE_HEIGHT = 1.15, GATE_RADIUS = 1.62;

// `at` is along the wall and up from the floor. `side` is 1 for the wall, and -1 for its reflection.
vec4 projectWall(vec2 at, float side, mat4 projection) {
  // The picture slides along the wall, to stay nearly behind whoever the camera is on.
  float behindDancers = .88 * (cameraPosition.x + (WALL_Z - cameraPosition.z) * viewMatrix[0][2] / viewMatrix[2][2]);
  vec2 world = at * vec2(1., side) * .9 * size + vec2(behindDancers, 0.);
  return projection * viewMatrix * vec4(world, WALL_Z, 1.);
}

// A reflection spreads and dims as it goes down.
float blurAt(float height, float side) { return side > 0. ? 1. : 1. + height * size * 2.25; }

// The glow of the wall with the gate's two tubes on it.
vec3 withGate(vec3 glow, vec3 tint, float reach, float blur) {
  float shade = reach < GATE_RADIUS ? .55 + .135 * reach * reach : 1.; // dark inside, to set the dancer off
  float light = brightness() / blur;
  float thick = neon(reach - GATE_RADIUS, .022 * blur) * light * (.85 + .45 * pulse);
  float thin = neon(reach - 1.86 - .05 * pulse, .007 * blur) * light * .7;
  return glow * shade + tint * (thick + thin) + .22 * thick;
}
