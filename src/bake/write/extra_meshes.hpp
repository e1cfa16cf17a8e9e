// The meshes that need no VAT shader: the final rubble, and the motion as node animation.
#pragma once

#include "core/error.hpp"
#include "core/model.hpp"
#include "core/output_settings.hpp"
#include "formats/animated_glb.hpp"
#include "formats/mesh_export.hpp"
#include "formats/staged_output.hpp"

#include <optional>

namespace rv {

/// Passes a motion's frames on, and keeps what the settings ask for.
class ExtraMeshes : public PoseSource {
public:
    ExtraMeshes(const Model& model, const OutputSettings& settings, PoseSource& motion, StagedOutput& output);

    const Poses& next(const PoseObserver& between) override;

    /// Call it after the last frame.
    void write(const std::string& name, const MaterialLibrary& library, Warnings& warnings);

private:
    void keepRubble(const Poses& poses);

    const Model& model_;
    const OutputSettings& settings_;
    PoseSource& motion_;
    StagedOutput& output_;
    std::optional<AnimatedGlbWriter> animation_;
    std::vector<MeshPart> rubble_;
    std::uint32_t frames_ = 0;
};

} // namespace rv
