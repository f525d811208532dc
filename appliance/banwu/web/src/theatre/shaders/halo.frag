// A pale rim, which shows on a dark picture, inside a soft shadow, which shows on a light one. It is premultiplied.
uniform sampler2D mask;
varying vec2 spot;

void main() {
  vec2 cover = textureLod(mask, spot, 0.).rg;
  float rim = .8 * smoothstep(.05, .4, cover.r), shadow = min(1.9 * cover.g, .65);
  gl_FragColor = vec4(vec3(rim), rim + shadow * (1. - rim));
}
