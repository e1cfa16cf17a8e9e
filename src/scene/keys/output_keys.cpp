// The keys of `output` and `budget`.
#include "scene/keys/keys.hpp"
#include "scene/keys/time_keys.hpp"

namespace rv::scene {
namespace {

template <typename Enum>
Type<Enum> outputChoice(std::span<const std::string_view> names) {
    return choice<Enum>({names.begin(), names.end()});
}

Type<OutputSettings> makeOutputType() {
    using Output = OutputSettings;
    const auto shares = list(number({0.001, 1}), "a list of numbers", 0, 8);
    return record<Output>(
        {field("target", &Output::target, outputChoice<Target>(targetNames),
               "The engine that plays the bake."),
         field("format", &Output::format, outputChoice<Format>(formatNames),
               "How the textures store numbers. `auto` picks the smallest that meets `tolerance`."),
         field("tolerance", &Output::tolerance, number({1e-12, limits::coordinate, "m"}),
               "How far any vertex may be from its true place, on any frame."),
         field("compression", &Output::compression, outputChoice<Compression>(compressionNames),
               "Makes the texture files smaller, and loses nothing. `auto` does so where it is worth the "
               "time."),
         field("texture_width", &Output::textureWidth, whole({1, limits::textureSide, "pixels"}),
               "The width to aim for. By default 1024, and wider only if the height would pass the target's "
               "limit."),
         field("pivots", &Output::pivots, outputChoice<PivotPrecision>(pivotNames),
               "How precisely the mesh stores the point about which each piece turns."),
         field("interpolation", &Output::interpolation, outputChoice<Interpolation>(interpolationNames),
               "`multi_turn` keeps a fast spin between two frames. `short_path` turns the short way round."),
         field("power_of_two", &Output::powerOfTwo, flag(),
               "Pads each side of the textures to a power of two."),
         field("smooth_trajectories", &Output::smoothTrajectories, flag(),
               "Pieces follow curves between frames, not straight lines. It takes over the colour texture."),
         field("color_texture", &Output::colorTexture, flag(), "False leaves the colour texture out."),
         field("spare_texture", &Output::spareTexture, flag(),
               "Also writes col2: speed, time of first impact and a random number for each piece."),
         field("loop", &Output::loop, flag(), "Frame 0 follows the last frame, for motion that repeats."),
         field("instancing", &Output::instancing, flag(),
               "For `unreal` only: adds the two UV sets that its material needs on instanced meshes."),
         field("lods", &Output::lods, shares, "The share of triangles to keep in each lower-detail mesh."),
         field("textures", &Output::textures, flag(),
               "False leaves the images of the models' materials out."),
         field("events", &Output::events, flag(), "Also writes impacts and breaks as JSON."),
         field("rubble", &Output::rubble, flag(), "Also writes the last frame as a static mesh."),
         field("animated_mesh", &Output::animatedMesh, flag(),
               "Also writes the motion as a GLB with ordinary object animation, for Blender and the like."),
         field("clips", &Output::clips, clipsType(), "Names [ranges of frames](time.md#clips), for players."),
         field(
             "merge_variants", &Output::mergeVariants, flag(),
             "Bakes the variants as [clips of one mesh](time.md#merging-variants) and one set of textures."),
         field("trim", &Output::trim, flag(),
               "Leaves out [the frames after everything has come to rest](time.md#trimming).")});
}

Type<Budget> makeBudgetType() {
    return record<Budget>(
        {field("error", &Budget::error, number(distances),
               "The most that any vertex may be off, on a frame."),
         field("error_between_frames", &Budget::errorBetweenFrames, number(distances),
               "The most that any vertex may be off, between frames."),
         field("crack", &Budget::crack, number(distances),
               "The widest gap that rounding may open between pieces that have not moved."),
         field("texture_bytes", &Budget::textureBytes,
               whole<std::uint64_t>({1, 1e15, "bytes", "256 KiB is 262144"}),
               "The most GPU memory that the VAT textures may take together."),
         field("triangles", &Budget::triangles, whole<std::uint64_t>({1, 1e15}),
               "The most triangles that the mesh may have."),
         field("at_rest_by", &Budget::atRestBy, number(times), "Nothing may move after this played time."),
         field("within", &Budget::within, region(), "No vertex may ever leave this box.")});
}

} // namespace

const Type<OutputSettings>& outputType() {
    static const Type<OutputSettings> type = makeOutputType();
    return type;
}

const Type<Budget>& budgetType() {
    static const Type<Budget> type = makeBudgetType();
    return type;
}

} // namespace rv::scene
