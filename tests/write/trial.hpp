// A bake of motion given by formula, and its playback by the decoder.
#pragma once

#include "bake/write/write_vat.hpp"
#include "stored/open_bake.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"
#include "vat/decode/player.hpp"

namespace rv::test {

/// A box that flies on a parabola and spins steadily.
struct Flyer {
    Vec3 position, velocity;
    Vec3 spin; ///< rad/s
    Quat orientation;
    Vec3 acceleration;
    Vec3 size{0.3, 0.3, 0.3};
    std::function<double(double)> scale; ///< Of time; 1 if empty.
    std::function<Color(double)> color;

    Placement at(double time) const;
};

/// Boxes of 30 cm, thrown within a space of about 3 m.
std::vector<Flyer> thrownBoxes(std::size_t count, std::uint64_t seed = 1);

class Trial {
public:
    explicit Trial(std::vector<Flyer> boxes, Target target = Target::touchdesigner,
                   Format format = Format::exr32, std::uint32_t frames = 12);

    std::string name = "trial";
    std::vector<Flyer> flyers;
    Model model;
    OutputSettings settings;
    History history;

    /// Writes the files, in place of any earlier ones, and fills the members below.
    Trial& bake();

    WrittenVat written;
    std::string warnings; ///< One on each line.
    std::vector<FileRecord> files;
    std::uint32_t framesDrawn = 0;

    Path path(const std::string& relative) const { return *folder_ / relative; }
    std::string text(const std::string& relative) const { return contentsOf(path(relative)); }
    Image texture(const std::string& kind) const;
    const OpenBake& opened() const { return *opened_; }

    /// Every piece's vertices in metres, as played at `frame`; `imported` reduces textures and UVs as an
    /// engine does.
    std::vector<Vec3> verticesAt(double frame, bool imported = false) const;
    /// The worst vertex's distance from the formula, `fraction` of the way through every interval.
    double worstError(double fraction = 0, bool imported = false) const;

private:
    std::unique_ptr<TempFolder> folder_;
    std::optional<OpenBake> opened_;
};

} // namespace rv::test
