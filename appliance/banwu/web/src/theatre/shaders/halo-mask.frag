// How much of the dancers there is close by (red), and a little farther off (green).
uniform sampler2D picture;
uniform vec2 reach; // of the shadow, in shares of the screen
varying vec2 spot;

float cover(float x, float y) { return textureLod(picture, spot + vec2(x, y) * reach, 0.).a; }

void main() {
  float near = (cover(.25, .12) + cover(-.12, .25) + cover(-.25, -.12) + cover(.12, -.25)) / 4.;
  float far = cover(.8, 0.) + cover(.4, .7) + cover(-.4, .7) + cover(-.8, 0.) + cover(-.4, -.7) + cover(.4, -.7);
  gl_FragColor = vec4(near, (far + 3. * near) / 9., 0., 1.);
}
