// The piece's number plus 1, for picking. The shadow pass keeps only its depth.
flat in int piece;
out vec4 pixel;

void main() {
    pixel = vec4(((ivec3(piece) + 1) >> ivec3(0, 8, 16)) & 255, 255) / 255.0;
}
