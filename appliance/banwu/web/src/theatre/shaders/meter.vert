// A column of a level meter. `position` is (across from -1 to 1, up from -1 to 1, which column, negative on the left).
varying vec4 cell; // across the column, rows from the floor, the level in rows, and the blur

const float COLUMNS = 4., ROWS = 11.; // in a unit of the wall
const float HALF_WIDTH = .38, HEIGHT = 12.;

void main() {
  float column = abs(position.z), side = position.y < 0. ? -1. : 1.;
  vec2 at = vec2((sign(position.z) * (column + .5) + position.x * HALF_WIDTH) / COLUMNS, abs(position.y) * HEIGHT);
  float wave = .5 + .5 * sin(column * .9 - drift * TURN * 36.) * sin(column * 2.3 + drift * TURN * 23.);
  float level = (.3 + wave * (.5 + 1.1 * energy) + .5 * pulse) * (.55 + min(column, 26.) * .035);
  cell = vec4(position.x * HALF_WIDTH, at.y * ROWS, level * ROWS, blurAt(at.y, side));
  gl_Position = projectWall(at, side, projectionMatrix);
}
