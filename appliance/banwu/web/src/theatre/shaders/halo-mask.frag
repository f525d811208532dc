// How much of the dancers there is close by (red), and a little farther off (green).
uniform sampler2D picture;
uniform vec2 reach; // of the shadow, in shares of the screen
varying vec2 spot;

float cover(float x, float y) { return textureLod(picture, spot + vec2(x, y) * reach, 0.).a; }

void main() {
  float near = (cover(.25, .12) + cover(-.12, .25) + cover(-.25, -.12) + cover(.12, -.25)) / 4.;
  float middle = (cover(0., .62) + cover(-.62, 0.) + cover(0., -.62) + cover(.62, 0.)) / 4.;
  float far = (cover(.66, .66) + cover(-.66, .66) + cover(-.66, -.66) + cover(.66, -.66)) / 4.;
  gl_FragColor = vec4(near, .3 * near + .42 * middle + .28 * far, 0., 1.);
}
