// Covers a part of the screen.
uniform vec4 corners; // the lower left and the upper right, in shares of the screen
varying vec2 spot;

void main() {
  spot = mix(corners.xy, corners.zw, uv);
  gl_Position = vec4(spot * 2. - 1., 0., 1.);
}
