// Blends each pixel of an edge with its neighbours along that edge, which takes the steps out of it.
uniform sampler2D picture;
uniform vec2 pixel;
varying vec2 spot;

const float FAINTEST_EDGE = .05; // the change of brightness in a pixel
const float ALONG = .7, ACROSS = .12; // pixels

void main() {
  // Between four pixels, so that slopes taken within a block of two by two also see the edges between blocks.
  float brightness = dot(textureLod(picture, spot + .5 * pixel, 0.), vec4(.3, .5, .2, .5));
  vec2 slope = vec2(dFdx(brightness), dFdy(brightness));
  if (length(slope) < FAINTEST_EDGE) discard;
  vec2 across = normalize(slope);
  vec2 reach = (vec2(-across.y, across.x) * ALONG + across * ACROSS) * pixel;
  gl_FragColor = .5 * (textureLod(picture, spot + reach, 0.) + textureLod(picture, spot - reach, 0.));
}
