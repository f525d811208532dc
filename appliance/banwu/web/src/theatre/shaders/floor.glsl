// Dark glass, with a round podium of light. What shows through it is the reflection.
const float PODIUM_RADIUS = 1.9;

float podiumZ() { return -.25 * (size - 1.); }

// A vertex of the floor, from the podium's centre. The floor ends at the wall.
vec2 onFloor(float reach, float turns) { return onDisc(reach, turns, (podiumZ() - WALL_Z) / size); }

vec4 projectFloor(vec2 at, mat4 projection) {
  return projection * viewMatrix * vec4(at.x * size, 0., at.y * size + podiumZ(), 1.);
}

// The glass, with the podium's `glow` and the two tubes at its edge.
vec4 withPodium(vec3 glow, vec3 tint, float reach) {
  float podium = 1. - smoothstep(PODIUM_RADIUS - .01, PODIUM_RADIUS, reach);
  float thick = neon(reach - PODIUM_RADIUS, .02), thin = neon(reach - PODIUM_RADIUS + .2, .006);
  vec3 tubes = (tint + .25) * thick * (.9 + .4 * pulse) + tint * thin * .5;
  return vec4(night * .9 + glow * podium + tubes * brightness(), mix(.5, .72, podium) + .15 * min(thick, 1.));
}
