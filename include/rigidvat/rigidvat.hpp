// rigidvat's C++ API: load a scene, step it, add forces, and bake its motion or your own.
//
// Units are metres, kilograms, seconds and radians; axes are right-handed with Y up. Text is UTF-8.
// A failure is thrown as rigidvat::Error; what your own callbacks throw passes through as it is.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#if !defined(_WIN32)
#define RIGIDVAT_API __attribute__((visibility("default")))
#elif defined(RIGIDVAT_EXPORTS)
#define RIGIDVAT_API __declspec(dllexport)
#else
#define RIGIDVAT_API __declspec(dllimport)
#endif

namespace rigidvat {

class RIGIDVAT_API Error : public std::runtime_error {
public:
    Error(int exitCode, const std::string& message) : std::runtime_error(message), exitCode_(exitCode) {}

    /// As the program's: 1 a budget or tolerance failed, 2 bad input, 3 could not write.
    int exitCode() const { return exitCode_; }

private:
    int exitCode_;
};

struct Vector {
    double x = 0, y = 0, z = 0;
};

struct Quaternion {
    double x = 0, y = 0, z = 0, w = 1;
};

/// A piece at one moment, in world axes.
struct Pose {
    Vector position;        ///< Of the centre of mass.
    Quaternion orientation; ///< From the shape as modelled.
    Vector velocity;
    Vector angularVelocity;
    double scale = 1;
};

/// What a force may know of the piece that it acts on.
struct Body {
    std::size_t piece = 0;
    double mass = 0;
    Pose pose;
};

/// In world axes; the force acts at the centre of mass.
struct Load {
    Vector force;
    Vector torque;
};

/// Called many times a step, from several threads and not in order of time, so it must keep no state.
/// `time` is simulated time, whatever `retime` says.
using Force = std::function<Load(const Body& body, double time)>;

/// Fills in one frame. `poses` holds the frame before, or at first the scene's starting state. Only an
/// angular velocity can tell of more than half a turn in a frame; without one, pieces turn the short way.
/// Frames are asked for in order from 0: one past the last for a loop, and all again for an error budget.
using Motion = std::function<void(std::size_t frame, std::span<Pose> poses)>;

/// A named range of frames, both ends included.
struct Clip {
    std::string name;
    std::size_t first = 0, last = 0;
};

struct BakeResult {
    std::filesystem::path manifest;
    double errorBound = 0; ///< m, for the worst vertex on frames.
    std::vector<std::string> warnings;
};

/// A checked scene with its models loaded and fractured. Copies are cheap and independent.
/// One whose keys show that it cannot be baked is refused by `bake` at once, and is fractured only if it is
/// simulated or asked about.
class RIGIDVAT_API Scene {
public:
    /// Each override is "key.path=value", as after `--set`. A scene with several variants needs one named,
    /// unless it merges them.
    static Scene load(const std::filesystem::path& file, const std::vector<std::string>& overrides = {},
                      const std::string& variant = {});
    /// Builds a scene from JSON text, whose paths are relative to `folder`.
    static Scene parse(std::string json, const std::filesystem::path& folder = {});

    std::size_t pieceCount() const;
    std::size_t frameCount() const;
    double fps() const;
    /// As `frameCount`, before `output.trim` shortens any. The manifest has them as baked.
    std::vector<Clip> clips() const;

    void addForce(Force force);

    /// Simulates the scene and writes its files in `folder`, all of them or none.
    BakeResult bake(const std::filesystem::path& folder) const;
    /// The same with your own motion: the scene gives only the shapes, colours, timing and output settings.
    /// The motion is taken as it comes, with no `retime`, and cannot stand for merged variants.
    BakeResult bake(const std::filesystem::path& folder, const Motion& motion) const;

private:
    friend class Simulation;
    struct State;
    explicit Scene(std::shared_ptr<const State> state) : state_(std::move(state)) {}

    std::shared_ptr<const State> state_;
};

/// Runs a scene frame by frame, for as long as you like: as it is played, so through its `retime`, and one
/// merged variant after another.
class RIGIDVAT_API Simulation {
public:
    explicit Simulation(const Scene& scene);
    ~Simulation();
    Simulation(Simulation&&) noexcept;
    Simulation& operator=(Simulation&&) noexcept;

    /// Gives frame 0 on the first call, then 1, and so on. The poses last until the next call.
    std::span<const Pose> step();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Caps the threads that the library uses; 0, the default, is one for each core. Results do not depend on
/// it. Call it while no other function of the library runs.
RIGIDVAT_API void setThreadCount(int threads);

/// Such as "1.2.0+3fa94c1e": the release, and a fingerprint of its source code.
RIGIDVAT_API std::string_view version();

} // namespace rigidvat
