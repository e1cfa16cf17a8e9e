#include "formats/import/fbx/blend_shapes.hpp"

#include "formats/import/mesh_builder.hpp"
#include "formats/import/text_cursor.hpp"

namespace rv {
namespace {

constexpr std::uint64_t blendWorkLimit = 200'000'000; ///< Points moved and connections followed.

/// The weight of each of a channel's shapes at `percent`. Several are stages of one change, each complete at
/// its own percentage; beyond the first and the last the change goes on in a straight line.
std::vector<double> fbxShapeWeights(const FbxRecord& channel, std::size_t shapes, double percent) {
    const FbxValue& stated = channel["FullWeights"].value();
    const auto completeAt = [&](std::size_t shape) {
        return stated.size() == shapes ? stated[shape] : 100.0 * static_cast<double>(shape + 1) / shapes;
    };
    std::size_t next = 0;
    while (next + 1 < shapes && completeAt(next) < percent) {
        ++next;
    }
    const double from = next > 0 ? completeAt(next - 1) : 0, to = completeAt(next);
    const double share = to != from ? (percent - from) / (to - from) : 1;
    std::vector<double> weights(shapes);
    weights[next] = share;
    if (next > 0) {
        weights[next - 1] = 1 - share;
    }
    return weights;
}

/// False if the shape is unsound, and then nothing has moved.
bool addFbxShape(const FbxRecord& shape, double weight, std::span<Vec3> offsets) {
    const FbxValue &points = shape["Indexes"].value(), &moves = shape["Vertices"].value();
    const auto moveAt = [&](std::size_t i) {
        return Vec3{moves[3 * i], moves[3 * i + 1], moves[3 * i + 2]} * weight;
    };
    bool sound = moves.size() == 3 * points.size();
    for (std::size_t i = 0; sound && i < points.size(); ++i) {
        sound = points[i] >= 0 && points[i] < offsets.size() && length(moveAt(i)) <= largestModelNumber;
    }
    for (std::size_t i = 0; sound && i < points.size(); ++i) {
        offsets[static_cast<std::size_t>(points[i])] += moveAt(i);
    }
    return sound;
}

} // namespace

std::vector<Vec3> standingFbxOffsets(const FbxObjects& objects, const FbxRecord& geometry,
                                     std::uint64_t& work, FlawLog& flaws) {
    const auto spend = [&](std::size_t amount) {
        work += amount;
        if (work > blendWorkLimit) {
            refuseFile(objects.file().path(),
                       concat("its blend shapes move more points than the limit of ", blendWorkLimit));
        }
    };
    std::vector<Vec3> offsets;
    for (const FbxLink& deformer : objects.attachedTo(geometry, "Deformer")) {
        for (const FbxLink& link : objects.attachedTo(*deformer.object, "Deformer")) {
            const FbxRecord& channel = *link.object;
            const std::vector<FbxLink> shapes = objects.attachedTo(channel, "Geometry");
            spend(shapes.size() + 1);
            const double percent = channel.property("DeformPercent").exists()
                                       ? objects.soundNumber(channel, "DeformPercent").value_or(0)
                                       : channel["DeformPercent"].value().number;
            if (shapes.empty() || percent == 0) {
                continue;
            }
            offsets.resize(geometry["Vertices"].value().size() / 3);
            const std::vector<double> weights = fbxShapeWeights(channel, shapes.size(), percent);
            for (std::size_t i = 0; i < shapes.size(); ++i) {
                const FbxRecord& shape = *shapes[i].object;
                spend(weights[i] != 0 ? shape["Indexes"].value().size() : 0);
                if (weights[i] != 0 && !addFbxShape(shape, weights[i], offsets)) {
                    flaws.note(concat("the blend shape ", quote(objects.file().nameOf(shape))),
                               "is damaged, and is left out");
                }
            }
        }
    }
    return offsets;
}

} // namespace rv
