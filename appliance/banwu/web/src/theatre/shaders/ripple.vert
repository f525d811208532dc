// A ring that spreads from the gate or the podium at each flash. `position` is (how far outside it, turns, side).
varying vec3 place; // from the ring's centre, and then its radius
varying vec3 colour;

void main() {
  #ifdef ON_WALL
    float radius = 1.9 + age * 3.2;
    vec2 at = onDisc(radius + position.x, position.y, GATE_HEIGHT);
    colour = second * pulse * .45 * smoothstep(1.86, 2., radius);
    gl_Position = projectWall(at + vec2(0., GATE_HEIGHT), position.z, projectionMatrix);
  #else
    float radius = .5 + age * 2.8;
    vec2 at = onFloor(radius + position.x, position.y);
    colour = (first + .1) * pulse * .55 * (radius < PODIUM_RADIUS ? .72 : .5); // as much as the glass shows
    gl_Position = projectFloor(at, projectionMatrix);
  #endif
  place = vec3(at, radius);
}
