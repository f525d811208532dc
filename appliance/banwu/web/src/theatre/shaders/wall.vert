// `position` is (reach from the gate's centre, turns round it, side). The disc turns with its rays, whose edges are spokes.
// Triangles that the floor cuts off are slivers. Without `centroid`, multisampling reads colours far outside them.
centroid varying vec3 colour;
#ifdef SHARP
  centroid varying vec3 tint, place; // `place` is from the gate's centre, and then the blur
  centroid varying vec2 arc; // turns times reach, and reach: these two vary evenly across a triangle, and turns alone do not
#endif

void main() {
  float turns = position.y + drift, side = position.z;
  vec2 fromGate = onDisc(position.x, turns, GATE_HEIGHT), at = fromGate + vec2(0., GATE_HEIGHT);
  float reach = length(fromGate), blur = blurAt(at.y, side);
  vec3 hue = mix(second, first, smoothstep(-2.2, 2.2, fromGate.x + fromGate.y));
  float ray = smoothstep(-.1, .25, sin(position.y * TURN * RAYS)) * smoothstep(1.86, 2., reach) * effects;

  colour = night * (.55 + .9 / (1. + reach * reach * .12));
  colour += hue * brightness() * (.30 / (1. + reach * reach * .3) + .26 * exp(-at.y * 1.8));
  colour += first * ray * energy * energy * .9 / (1. + reach * reach * .6);
  #ifdef SHARP
    tint = hue;
    place = vec3(fromGate, blur);
    arc = vec2(turns + drift, 1.) * reach;
  #else
    colour = withGate(colour, hue, reach, blur);
  #endif
  gl_Position = projectWall(at, side, projectionMatrix);
}
