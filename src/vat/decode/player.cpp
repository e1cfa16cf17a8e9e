#include "vat/decode/player.hpp"

#include "core/parallel.hpp"
#include "core/trig.hpp"

namespace rv::decode {
namespace {

constexpr std::size_t piecesPerTask = 2048;

/// What the shader of a dialect knows of a bake.
struct Uniforms {
    Axes axes = Axes::source;
    BoundsNumbers numbers;
    Vec3f low, size; ///< The range of 8-bit positions, in the textures' axes.
};

Uniforms uniformsOf(const Animation& animation, Dialect dialect) {
    if (dialect == Dialect::touchDesigner) {
        return {};
    }
    Uniforms uniforms{animation.axes, animation.numbers};
    if (animation.bounds) {
        // Only the turn to Z up is not its own inverse: doing it three times undoes it.
        Box box = *animation.bounds;
        for (int turns = animation.axes == Axes::zUp ? 3 : 1; turns > 0; --turns) {
            box = toMeshAxes(box, animation.axes);
        }
        uniforms.low = box.low;
        uniforms.size = box.high - box.low;
    }
    return uniforms;
}

float fractionOf(float value) {
    return value - std::floor(value);
}

float sine(float radians) {
    return std::isfinite(radians) ? static_cast<float>(portable::sin(radians)) : radians - radians;
}

/// Point sampling, clamped at the edges.
std::uint32_t texelAt(float coordinate, std::uint32_t count) {
    const float texel = coordinate * static_cast<float>(count);
    return texel > 0 ? static_cast<std::uint32_t>(std::min(texel, static_cast<float>(count - 1))) : 0;
}

/// Puts back the largest component, whose index is the whole part of `code`.
Quatf restoreQuaternion(Vec3f kept, float code) {
    const float dropped = std::sqrt(1 - kept.x * kept.x - kept.y * kept.y - kept.z * kept.z);
    if (code >= 1 && code < 2) {
        return {dropped, kept.y, kept.z, kept.x};
    }
    if (code >= 2 && code < 3) {
        return {kept.x, dropped, kept.z, kept.y};
    }
    if (code >= 3 && code < 4) {
        return {kept.x, kept.y, dropped, kept.z};
    }
    return {kept.x, kept.y, kept.z, dropped};
}

PiecePose decodeTexels(const float* pos, const float* posLow, const float* rot, const Uniforms& uniforms) {
    Vec3f position{pos[0], pos[1], pos[2]}, kept{rot[0], rot[1], rot[2]};
    PiecePose pose;
    pose.revolutions = rot[3];
    if (posLow != nullptr) {
        position += Vec3f{posLow[0], posLow[1], posLow[2]} * 0.01F;
    }
    if (!uniforms.numbers.hdr) {
        position = multiplyEach(position, uniforms.size) + uniforms.low;
        kept = (kept - Vec3f{0.5F, 0.5F, 0.5F}) * 2;
        pose.revolutions = (rot[3] - 0.5F) * 2 * uniforms.numbers.maxRevolutions;
    }
    // The axis of a turn is mirrored like a point, and then reversed.
    const bool leftHanded = uniforms.axes == Axes::unity || uniforms.axes == Axes::unreal;
    kept = toMeshAxes(leftHanded ? -kept : kept, uniforms.axes);
    pose.position = toMeshAxes(position, uniforms.axes) / unitsPerMetre(uniforms.axes);
    pose.rotation = restoreQuaternion(kept, pos[3] * 4);
    pose.scale = (1 - fractionOf(pos[3] * 4)) * uniforms.numbers.maxScale;
    return pose;
}

Quatf blendRotations(const PiecePose& from, Quatf to, float t, Dialect dialect) {
    if (from.revolutions == 0) {
        return from.rotation;
    }
    const float turns = std::abs(from.revolutions);
    const float whole = fractionOf(turns) * 0.5F, part = fractionOf(turns * t) * 0.5F;
    if (t == 0 && whole > 0) {
        return from.rotation;
    }
    const float unit = dialect == Dialect::official ? static_cast<float>(2 * pi) : 1;
    const Quatf ahead = from.revolutions < 0 ? -to : to;
    const Quatf sum = from.rotation * sine((whole - part) * unit) + ahead * sine(part * unit);
    // Shaders divide by the sine of `whole`. Normalising undoes that, but for the NaN when it is 0.
    return normalized(sum * (1 / whole));
}

PiecePose blendPoses(const PiecePose& from, const PiecePose& to, float t, Dialect dialect) {
    const auto mix = [t](auto a, auto b) { return a + (b - a) * t; };
    const Color a = from.color, b = to.color;
    return {mix(from.position, to.position),
            blendRotations(from, to.rotation, t, dialect),
            mix(from.scale, to.scale),
            from.revolutions,
            {mix(a.r, b.r), mix(a.g, b.g), mix(a.b, b.b), mix(a.a, b.a)}};
}

Vec3f alongParabola(const PiecePose& before, const PiecePose& now, const PiecePose& after, float t,
                    float fps) {
    const Vec3f velocity = (after.position - before.position) * 0.5F * fps;
    const Vec3f acceleration{now.color.r, now.color.g, now.color.b};
    const float time = t / fps;
    return now.position + velocity * time + acceleration * 0.5F * time * time;
}

} // namespace

Player::Player(const Animation& animation, const PlayerOptions& options)
    : animation_(animation), options_(options), blended_(animation.lookups.size()) {}

const std::vector<PiecePose>& Player::at(double frame) {
    const auto whole = static_cast<std::uint32_t>(frame);
    const auto t = static_cast<float>(frame - whole);
    const bool official = options_.dialect == Dialect::official;
    const FrameRange take = animation_.takeAt(whole);
    const bool leadsOn = t > 0 && (whole < take.last || (animation_.loop && official));
    const bool curved = leadsOn && official && animation_.smoothTrajectories && whole > take.first;

    const std::vector<PiecePose>& before = key(curved ? whole - 1 : whole);
    const std::vector<PiecePose>& now = key(whole);
    const std::vector<PiecePose>& after =
        key(!leadsOn ? whole : (whole < take.last ? whole + 1 : take.first));
    parallelFor(blended_.size(), piecesPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            blended_[i] = blendPoses(now[i], after[i], leadsOn ? t : 0, options_.dialect);
            if (curved) {
                blended_[i].position =
                    alongParabola(before[i], now[i], after[i], t, static_cast<float>(animation_.fps));
            }
        }
    });
    return blended_;
}

const std::vector<PiecePose>& Player::key(std::uint32_t frame) {
    auto slot = std::find_if(keys_.begin(), keys_.end(), [frame](const Key& k) { return k.frame == frame; });
    if (slot == keys_.end()) {
        slot = std::min_element(keys_.begin(), keys_.end(),
                                [](const Key& a, const Key& b) { return a.lastUse < b.lastUse; });
        slot->frame.reset();
        readKey(frame, slot->poses);
        slot->frame = frame;
    }
    slot->lastUse = ++uses_;
    return slot->poses;
}

void Player::readKey(std::uint32_t frame, std::vector<PiecePose>& poses) {
    const Textures& textures = animation_.textures;
    const std::vector<Uv>& lookups = animation_.lookups;
    const Uniforms uniforms = uniformsOf(animation_, options_.dialect);
    const bool official = options_.dialect == Dialect::official;
    const auto rowOf = [&](Uv lookup) {
        const auto f = static_cast<float>(frame), count = static_cast<float>(animation_.frames);
        const float share = uniforms.numbers.activeHeight;
        const float v =
            official ? 1 - ((1 - lookup.v) * share + f * (1 / count) * share) : lookup.v - f / count;
        return textures.height - 1 - texelAt(v, textures.height);
    };
    poses.resize(lookups.size());
    if (lookups.empty()) {
        return;
    }
    const auto extremes =
        std::minmax_element(lookups.begin(), lookups.end(), [](Uv a, Uv b) { return a.v < b.v; });
    const std::uint32_t first = rowOf(*extremes.second), rows = rowOf(*extremes.first) - first + 1;

    const bool split = official && textures.positionLow;
    const bool colored = textures.color && (options_.color || animation_.smoothTrajectories);
    const std::array<const RowReader*, 4> wanted{&textures.position, &textures.rotation,
                                                 split ? &textures.positionLow : nullptr,
                                                 colored ? &textures.color : nullptr};
    parallelFor(wanted.size(), lookups.size() < piecesPerTask ? wanted.size() : 1,
                [&](std::size_t begin, std::size_t end) {
                    for (std::size_t i = begin; i < end; ++i) {
                        if (wanted[i] != nullptr) {
                            readBand(*wanted[i], first, rows, bands_[i]);
                        }
                    }
                });

    parallelFor(poses.size(), piecesPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const std::size_t column = texelAt(lookups[i].u * uniforms.numbers.activeWidth, textures.width);
            const std::size_t at = (std::size_t{rowOf(lookups[i]) - first} * textures.width + column) * 4;
            poses[i] =
                decodeTexels(&bands_[0][at], split ? &bands_[2][at] : nullptr, &bands_[1][at], uniforms);
            if (colored) {
                poses[i].color = {bands_[3][at], bands_[3][at + 1], bands_[3][at + 2], bands_[3][at + 3]};
            }
        }
    });
}

void Player::readBand(const RowReader& texture, std::uint32_t first, std::uint32_t count,
                      std::vector<float>& band) const {
    band.resize(std::size_t{count} * animation_.textures.width * 4);
    texture(first, count, band.data());
    if (options_.halfTextures) {
        std::transform(band.begin(), band.end(), band.begin(), roundToHalf);
    }
}

} // namespace rv::decode
