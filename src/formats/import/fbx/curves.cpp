// A key's attributes describe the segment that follows it: the slope and reach at its start and at its end.
// But an automatic key stores no slope, and a TCB key stores its tension, continuity and bias there instead.
// Autodesk does not publish the rules. These were measured from the SDK, starting from the ufbx project's
// findings, and the tests hold them against it.
#include "formats/import/fbx/curves.hpp"

#include "formats/bytes.hpp"
#include "formats/import/mesh_builder.hpp"
#include "formats/import/text_cursor.hpp"

namespace rv {
namespace {

constexpr double plainReach = 1.0 / 3;

struct FbxKeyAttributes {
    enum Flag : std::uint32_t {
        constant = 0x2,
        cubic = 0x8,
        takesNext = 0x100, ///< Of a constant key.
        tcb = 0x200,
        user = 0x400,
        broken = 0x800,
        flatBesideEqual = 0x1000,
        timeIndependent = 0x2000,
        neverOvershoots = 0x6000,
        weightedOut = 0x1000000,
        weightedIntoNext = 0x2000000,
    };

    std::uint32_t flags = 0;
    std::array<float, 3> data{};

    bool has(Flag flag) const { return (flags & flag) == flag; }

    Curve::Segment segment() const {
        using Segment = Curve::Segment;
        if (has(constant)) {
            return has(takesNext) ? Segment::jump : Segment::hold;
        }
        return has(cubic) ? Segment::cubic : Segment::linear;
    }

    /// The third number holds both, in parts of 9999.
    std::array<double, 2> reach() const {
        const auto packed = std::bit_cast<std::uint32_t>(data[2]);
        const auto unpack = [this](Flag flag, std::uint32_t bits) {
            return has(flag) && !has(tcb) ? std::min(bits / 9999.0, 1.0) : plainReach;
        };
        return {unpack(weightedOut, packed & 0xffff), unpack(weightedIntoNext, packed >> 16)};
    }
};

/// A key with the straight lines to its neighbours. At an end of the curve the missing side has no span.
struct FbxKeySides {
    double spanBefore = 0, spanAfter = 0, riseBefore = 0, riseAfter = 0;
    bool isCubic = false, endsCubic = false;

    bool isInner() const { return spanBefore > 0 && spanAfter > 0; }
    double slopeBefore() const { return spanBefore > 0 ? riseBefore / spanBefore : 0; }
    double slopeAfter() const { return spanAfter > 0 ? riseAfter / spanAfter : 0; }
};

/// `bias` is in percent, and leans the slope to the line after the key or, below 0, to the one before.
double biasedFbxSlope(const FbxKeySides& key, double bias) {
    double slope = key.slopeBefore() + key.slopeAfter(), lean = 0;
    if (key.isInner()) {
        const double span = key.spanBefore + key.spanAfter;
        const double chord = (key.riseBefore + key.riseAfter) / span;
        const double parabola =
            (key.slopeBefore() * key.spanAfter + key.slopeAfter() * key.spanBefore) / span;
        slope = (chord + parabola) / 2;
        lean = (bias > 0 ? key.slopeAfter() : key.slopeBefore()) - slope;
    }
    // Past 500 percent the slope also runs away, with the square of the excess.
    const double share = std::abs(bias) / 100, excess = std::max(0.0, share - 5);
    return slope + lean * share + std::copysign(40 * excess * excess, lean != 0 ? lean : bias);
}

double automaticFbxSlope(const FbxKeySides& key, const FbxKeyAttributes& attributes, double bias) {
    using Flag = FbxKeyAttributes::Flag;
    if (attributes.has(Flag::flatBesideEqual) && key.isCubic &&
        ((key.endsCubic && key.riseBefore == 0) || (key.spanAfter > 0 && key.riseAfter == 0))) {
        return 0;
    }
    bias = attributes.has(Flag::neverOvershoots) ? 0 : bias;
    const bool isChord = attributes.has(Flag::timeIndependent) && bias == 0 && key.isInner();
    const double slope = isChord ? (key.riseBefore + key.riseAfter) / (key.spanBefore + key.spanAfter)
                                 : biasedFbxSlope(key, bias);
    if (!attributes.has(Flag::neverOvershoots)) {
        return slope;
    }
    // Neither handle, at its plain reach, may pass the height of the key that it points to.
    const double sign = slope < 0 ? -1 : 1;
    return sign * std::max(0.0, std::min({sign * slope, sign * key.slopeBefore() / plainReach,
                                          sign * key.slopeAfter() / plainReach}));
}

/// Kochanek and Bartels, 1984. The slopes into and out of the key.
std::array<double, 2> tcbFbxSlopes(const FbxKeySides& key, const FbxKeyAttributes& attributes) {
    const double tension = attributes.data[0], continuity = attributes.data[1], bias = attributes.data[2];
    const double scale = (1 - tension) * (key.isInner() ? 0.5 : 1);
    const double before = scale * (1 + bias) * key.slopeBefore(),
                 after = scale * (1 - bias) * key.slopeAfter();
    return {before * (1 - continuity) + after * (1 + continuity),
            before * (1 + continuity) + after * (1 - continuity)};
}

double fbxSlopeOut(const FbxKeySides& sides, const FbxKeyAttributes& key) {
    using Flag = FbxKeyAttributes::Flag;
    if (key.segment() != Curve::Segment::cubic) {
        return key.segment() == Curve::Segment::linear ? sides.slopeAfter() : 0;
    }
    if (key.has(Flag::tcb)) {
        return tcbFbxSlopes(sides, key)[1];
    }
    return key.has(Flag::user) ? key.data[0] : automaticFbxSlope(sides, key, key.data[0]);
}

/// `before` is the key before, which must be cubic. A key that is not has no tangent mode, and takes that
/// one's.
double fbxSlopeIn(const FbxKeySides& sides, const FbxKeyAttributes& key, const FbxKeyAttributes& before) {
    using Flag = FbxKeyAttributes::Flag;
    if (before.has(Flag::tcb) && (!sides.isCubic || key.has(Flag::user))) {
        if (sides.isCubic && key.has(Flag::broken)) {
            return tcbFbxSlopes(sides, before)[0];
        }
        return sides.spanAfter > 0 ? fbxSlopeOut(sides, key) : 0;
    }
    const FbxKeyAttributes& mode = sides.isCubic ? key : before;
    if (mode.has(Flag::tcb)) {
        return tcbFbxSlopes(sides, key)[0];
    }
    const double stored = before.has(Flag::tcb) ? -key.data[0] : before.data[1];
    return mode.has(Flag::user) ? stored : automaticFbxSlope(sides, mode, -stored);
}

void addFbxTangents(std::span<const FbxKeyAttributes> keys, Curve& curve) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
        FbxKeySides sides{.isCubic = keys[i].segment() == Curve::Segment::cubic};
        if (i > 0) {
            sides.endsCubic = curve.segments.back() == Curve::Segment::cubic;
            sides.spanBefore = curve.times[i] - curve.times[i - 1];
            sides.riseBefore = curve.values[i] - curve.values[i - 1];
        }
        if (i + 1 < keys.size()) {
            sides.spanAfter = curve.times[i + 1] - curve.times[i];
            sides.riseAfter = curve.values[i + 1] - curve.values[i];
        }
        curve.segments.push_back(keys[i].segment());
        curve.slopesIn.push_back(sides.endsCubic ? fbxSlopeIn(sides, keys[i], keys[i - 1]) : 0);
        curve.slopesOut.push_back(sides.isCubic ? fbxSlopeOut(sides, keys[i]) : 0);
        curve.reaches.push_back(keys[i].reach());
    }
    if (std::all_of(curve.reaches.begin(), curve.reaches.end(), [](const auto& reach) {
            return reach == std::array{plainReach, plainReach};
        })) {
        curve.reaches = {};
    }
}

/// One for each key, from runs of keys that share them. Empty if they do not add up.
std::vector<FbxKeyAttributes> readFbxKeyAttributes(const FbxRecord& source, const FbxFile& file,
                                                   std::size_t count) {
    const FbxValue &flags = source["KeyAttrFlags"].value(), &runs = source["KeyAttrRefCount"].value(),
                   &data = source["KeyAttrDataFloat"].value();
    const auto toBits = [](double whole) {
        return static_cast<std::uint32_t>(static_cast<std::int64_t>(whole));
    };
    // A text file writes these floats as the integers with the same bits.
    const bool writesBits =
        !file.isBinary() && file.root()["FBXHeaderExtension"]["FBXVersion"].value().integer >= 7200;
    std::vector<FbxKeyAttributes> keys;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        if (runs.size() != flags.size() || data.size() != 4 * flags.size() ||
            !(runs[run] >= 0 && keys.size() + runs[run] <= count && std::abs(flags[run]) < 0x1p32)) {
            return {};
        }
        FbxKeyAttributes key{toBits(flags[run])};
        for (std::size_t i = 0; i < key.data.size(); ++i) {
            const double stored = data[4 * run + i];
            const bool isBits = writesBits && stored == std::floor(stored) && std::abs(stored) < 0x1p32;
            key.data[i] = isBits ? std::bit_cast<float>(toBits(stored)) : static_cast<float>(stored);
        }
        keys.insert(keys.end(), static_cast<std::size_t>(runs[run]), key);
    }
    return keys;
}

} // namespace

Curve readFbxCurve(const FbxRecord& source, const FbxFile& file, double ticksPerSecond) {
    const auto require = [&](bool holds) {
        if (!holds) {
            refuseFile(
                file.path(),
                concat("animation curve ", source.value().integer,
                       " has keys that are out of order, incomplete or not finite; the file is damaged"));
        }
    };
    const auto isSound = [](const std::vector<double>& numbers) {
        return std::all_of(numbers.begin(), numbers.end(),
                           [](double number) { return std::abs(number) <= largestModelNumber; });
    };
    const FbxValue &times = source["KeyTime"].value(), &values = source["KeyValueFloat"].value();
    require(values.size() == times.size());
    Curve curve;
    for (std::size_t key = 0; key < times.size(); ++key) {
        curve.times.push_back(times[key] / ticksPerSecond);
        curve.values.push_back(values[key]);
    }
    const std::vector<FbxKeyAttributes> keys = readFbxKeyAttributes(source, file, times.size());
    require(keys.size() == times.size() && isSound(curve.times) && isSound(curve.values) &&
            std::is_sorted(curve.times.begin(), curve.times.end()));
    addFbxTangents(keys, curve);
    require(isSound(curve.slopesIn) && isSound(curve.slopesOut));
    return curve;
}

} // namespace rv
