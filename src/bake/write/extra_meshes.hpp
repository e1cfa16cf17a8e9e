// The meshes that need no VAT shader: the final rubble, and the motion as node animation.
#pragma once

#include "core/output_settings.hpp"
#include "core/takes.hpp"
#include "formats/animated_glb.hpp"
#include "formats/material_library.hpp"
#include "formats/staged_output.hpp"

#include <optional>

namespace rv {

/// Passes a motion's frames on, and as each take ends, writes what the settings ask for.
class ExtraMeshes : public PoseSource {
public:
    ExtraMeshes(const std::string& name, const Takes& takes, const OutputSettings& settings,
                const MaterialLibrary& library, PoseSource& motion, StagedOutput& output);

    const Poses& next(const PoseObserver& between) override;

    const Warnings& warnings() const { return warnings_; }

private:
    void animate(const Poses& poses, bool isLast);
    void writeRubble(const Poses& poses);
    std::string nameOfFile(std::string_view kind) const;

    const std::string& name_;
    const Takes& takes_;
    const OutputSettings& settings_;
    const MaterialLibrary& library_;
    PoseSource& motion_;
    StagedOutput& output_;
    std::optional<AnimatedGlbWriter> animation_;
    std::size_t take_ = 0;
    std::uint32_t frames_ = 0; ///< Of this take, so far.
    Warnings warnings_;
};

} // namespace rv
