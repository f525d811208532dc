// Colours are mixed as the screen shows them, not as linear light: glows then keep the darks deep.
uniform vec3 night, first, second;
uniform float energy, pulse, age, drift, size;
uniform float effects; // 1 where the fine patterns are drawn, and otherwise 0

const float TURN = 6.2831853;

float chance(float seed) { return fract(sin(seed * 127.1) * 43758.5453); }

float brightness() { return .6 + .4 * energy; }

// A neon tube `away` from here: a hard core and a soft glow.
float neon(float away, float width) {
  float widths = abs(away) / width;
  return 1. - smoothstep(.6, 1.4, widths) + 15. / (30. + widths * widths);
}

// A vertex of a disc, `reach` from its centre and `turns` clockwise from +Y. The disc is cut off straight, `depth` below
// its centre: vertices stop there on their own spokes, and those of the far rim fill the corners.
vec2 onDisc(float reach, float turns, float depth) {
  vec2 spoke = vec2(sin(turns * TURN), cos(turns * TURN));
  if (reach >= FAR) return vec2(spoke.x * reach, max(spoke.y * reach, -depth));
  return spoke * min(reach, depth / max(-spoke.y, 1e-6));
}
