// What is seen through stops the sun at only some texels of each 3 by 3, which the lighting averages.
void main() {
    ivec2 cell = ivec2(gl_FragCoord.xy) % 3;
    if (opacity() < (float((3 * cell.y + cell.x) * 4 % 9) + 0.5) / 9.0) {
        discard;
    }
    pixel = vec4(1.0);
}
