// Seen from overhead: 1 where a piece touches the ground, falling to 0 at coverHeight above it.
uniform float ground, coverHeight;

void main() {
    float closeness = clamp(1.0 - (world.y - ground) / coverHeight, 0.0, 1.0);
    pixel = vec4(closeness * closeness * opacity());
}
