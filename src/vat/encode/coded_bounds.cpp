#include "vat/encode/coded_bounds.hpp"

namespace rv::encoding {
namespace {

constexpr double cellsPerMetre = 10;
constexpr int cellsToTry = 100;
constexpr double codeMargin = 0.002;     ///< Cells. Keeps the HDR flag clear of its cliff at 0.5.
constexpr double scaleGoal = 2e-5;       ///< Cells. A shader that rounds the bounds keeps five decimals.
constexpr double scaleTolerance = 0.02;  ///< Relative. What misses the goal counts towards the error.
constexpr double turnsTolerance = 0.002; ///< Cells. Texels are packed for the range as it is read.
constexpr double texelTolerance = 0.25;  ///< Texels that a misread padding ratio may shift a lookup.

struct CodedFace {
    float value = 0;
    double read = 0;           ///< The fraction that a shader finds.
    double misread = infinity; ///< Cells.
    bool readable = false;
};

/// The fraction that a shader finds in a face at `value`; `outward` is 1 or -1.
double fractionRead(float value, float outward, const TargetTraits& traits) {
    const float step = traits.boundsRounding,
                cellsPerUnit = static_cast<float>(cellsPerMetre) / traits.axes.unit;
    const float cells =
        step > 0 ? std::nearbyint(value * (1 / step)) * (step * cellsPerUnit) : value * cellsPerUnit;
    return cells * outward - std::floor(cells * outward);
}

CodedFace placeFace(double edge, float outward, double fraction, double tolerance,
                    const TargetTraits& traits) {
    const double firstCell = std::ceil(edge * outward * cellsPerMetre);
    CodedFace best;
    const double goal = fraction == 0 ? 0 : tolerance;
    for (int step = 0; step < cellsToTry && best.misread > goal; ++step) {
        const double cells = (firstCell + step + fraction) * outward;
        const auto nearest = static_cast<float>(cells * traits.axes.unit / cellsPerMetre);
        // Far out, a shader's rounding comes up short on every line, and the next float makes up for it.
        for (const float value : {nearest, std::nextafter(nearest, outward * HUGE_VALF)}) {
            const double read = fractionRead(value, outward, traits), misread = std::abs(read - fraction);
            if (misread < best.misread && best.misread > goal) {
                best = {value + 0.0F, read, misread, misread <= tolerance};
            }
        }
    }
    return best;
}

/// The fraction of the top Z face: HDR or not, split or not, and the hundreds of the rows in a frame.
double formatCode(Format format, std::uint32_t rowsPerFrame) {
    const std::uint32_t hundreds = rowsPerFrame / 100;
    const double steps = hundreds + (hundreds > 9 ? 1 : 0) + (hundreds > 18 ? 1 : 0);
    if (format == Format::png8x2) {
        return hundreds == 0 ? 0.25 : 0.5 - steps / 100;
    }
    return (format == Format::png8 ? 0 : 0.5) + steps / 100;
}

} // namespace

CodedBounds codeBounds(const Bounds& contents, const TexelCoding& coding, const Layout& layout,
                       const TargetTraits& traits) {
    const double usedWidth = static_cast<double>(layout.width) / layout.imageWidth;
    const double usedHeight = static_cast<double>(layout.height()) / layout.imageHeight;
    const bool mirrored = traits.mirrorsBeforeReading;
    const double heightFraction = mirrored && usedHeight < 1 ? usedHeight : 1 - usedHeight;

    const auto top = [&](int axis, double fraction, double tolerance) {
        return placeFace(contents.high[axis], 1, fraction, tolerance, traits);
    };
    const auto bottom = [&](int axis, double fraction, double tolerance) {
        return placeFace(contents.low[axis], -1, fraction, tolerance, traits);
    };
    const CodedFace turns = top(0, 1 - 1.0 / coding.maxTurns, turnsTolerance);
    const CodedFace scale = top(1, 1 - 1.0 / coding.maxScale, scaleGoal);
    const CodedFace code = top(2, formatCode(coding.format, layout.rowsPerFrame) + codeMargin, codeMargin);
    const CodedFace height =
        bottom(0, heightFraction, mirrored && usedHeight == 1 ? 0 : texelTolerance / layout.imageHeight);
    const CodedFace rows = bottom(1, (layout.rowsPerFrame % 100) / 100.0, codeMargin);
    const CodedFace width = bottom(2, 1 - usedWidth, texelTolerance / layout.imageWidth);

    CodedBounds bounds{{height.value, rows.value, width.value}, {turns.value, scale.value, code.value}};
    bounds.maxTurns = static_cast<float>(1 / (1 - turns.read));
    bounds.scaleError = std::abs(1 / (1 - scale.read) / coding.maxScale - 1);
    bounds.readable = !traits.readsBounds ||
                      (turns.readable && bounds.scaleError < scaleTolerance && code.readable &&
                       height.readable && width.readable && (rows.readable || !traits.readsRowsFromBounds));
    return bounds;
}

std::array<Vec3f, 2> inTargetAxes(const CodedBounds& bounds, const TargetTraits& traits) {
    std::array<Vec3f, 2> box;
    for (int axis = 0; axis < 3; ++axis) {
        const bool mirrored = traits.axes.positionSign[axis] < 0;
        box[0][traits.axes.channel[axis]] = mirrored ? 0 - bounds.high[axis] : bounds.low[axis];
        box[1][traits.axes.channel[axis]] = mirrored ? 0 - bounds.low[axis] : bounds.high[axis];
    }
    return box;
}

Mesh boundsTriangles(const CodedBounds& bounds, const TargetTraits& traits) {
    const double side = 0.01 * traits.axes.unit;
    const Vec3 low = bounds.low.as<double>(), high = bounds.high.as<double>();
    const Vec3 up{0, side, 0}, front{0, 0, side};
    Mesh mesh;
    mesh.positions = {high, high - up, high - front, low, low + up, low + front};
    mesh.normals.assign(6, {1, 0, 0});
    mesh.tangents.assign(6, {{0, 1, 0}, 1});
    mesh.uvs.assign(6, {});
    mesh.triangles = {{0, 1, 2}, {3, 4, 5}};
    return mesh;
}

} // namespace rv::encoding
