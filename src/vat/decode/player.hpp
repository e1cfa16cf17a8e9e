// Plays the textures of a bake: the pose of every piece at any moment.
#pragma once

#include "core/track.hpp"
#include "vat/decode/animation.hpp"

#include <array>
#include <vector>

namespace rv::decode {

enum class Dialect : std::uint8_t {
    official,      ///< The SideFX Labs materials with interpolation on, and our own players.
    touchDesigner, ///< The common TouchDesigner shader: no numbers from the bounds, and a slerp that lacks
                   ///< its 2π.
};

/// In the mesh file's axes, in metres. Whatever gives NaN in a shader gives NaN here.
struct PiecePose {
    Vec3f position; ///< Of the pivot.
    Quatf rotation; ///< Away from the rest mesh.
    float scale = 1;
    float revolutions = 0; ///< rot.a: the turn from this frame to the next, with its sign.
    Color color;

    /// Where a vertex lands that rests at `offset` from its pivot.
    Vec3f place(Vec3f offset) const { return rotate(rotation, offset) * scale + position; }
    Placement placement() const { return {position.as<double>(), rotation.as<double>(), scale}; }
};

struct PlayerOptions {
    Dialect dialect = Dialect::official;
    bool halfTextures = false; ///< As after an engine's default import.
    bool color = false;        ///< Otherwise every piece is white, and the colour texture is left unread.
};

/// Holds a few frames at a time, and is quickest played forwards. `animation` must outlive it.
class Player {
public:
    explicit Player(const Animation& animation, const PlayerOptions& options = {});

    /// `frame` counts from 0, and is below the frame count. Past the last frame of a take, a loop blends into
    /// its first, and any other bake holds still. The result lasts until the next call.
    const std::vector<PiecePose>& at(double frame);

private:
    struct Key {
        std::optional<std::uint32_t> frame;
        std::uint64_t lastUse = 0;
        std::vector<PiecePose> poses;
    };

    const std::vector<PiecePose>& key(std::uint32_t frame);
    void readKey(std::uint32_t frame, std::vector<PiecePose>& poses);
    void readBand(const RowReader& texture, std::uint32_t first, std::uint32_t count,
                  std::vector<float>& band) const;

    const Animation& animation_;
    PlayerOptions options_;
    std::array<Key, 3> keys_; ///< A parabola needs the frames before and after.
    std::uint64_t uses_ = 0;
    std::array<std::vector<float>, 4> bands_;
    std::vector<PiecePose> blended_;
};

} // namespace rv::decode
