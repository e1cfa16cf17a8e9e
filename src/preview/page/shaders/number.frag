// The piece's number plus 1, for picking.
void main() {
    if (surfaceColor().a < 0.05) {
        discard;
    }
    pixel = vec4(((ivec3(piece) + 1) >> ivec3(0, 8, 16)) & 255, 255) / 255.0;
}
