#include "soak/random_scene.hpp"

#include "core/random.hpp"
#include "core/text.hpp"

namespace rv::test {
namespace {

/// Single quotes stand for double ones until the end. No call has two draws among its arguments, since
/// compilers evaluate those in different orders.
class SceneMaker {
public:
    explicit SceneMaker(std::uint64_t seed)
        : seed_(seed), random_(seed), later_(random_.branch("finishing")), passive_(seed % 2 == 0),
          size_(pick({0.02, 0.3, 0.3, 1.0, 5.0})) {}

    RandomScene make() {
        add("{'seed': ", seed_, ", 'frames': 24, 'fps': ", pick({15, 24, 30, 60}));
        maybe(0.15, ", 'start_frame': 5");
        maybe(0.1, ", 'gravity': [0, 0, 0]");
        maybe(0.1, ", 'collisions': false");
        maybe(0.85, ", 'ground': {'restitution': ", pick({0.0, 0.0, 0.5, 0.9}), '}');
        maybe(0.2, ", 'air': {'wind': ", vector(passive_ ? 0 : 5), '}');
        maybe(0.1, ", 'solver': {'sleep': false}");
        maybe(passive_ ? 0 : 0.2, ", 'kill': {'height': ", -size_, '}');
        if (later_.uniform() < 0.2) {
            add(", 'settle_by': ", later_.uniform(0.3, 1.5));
        }
        addOutput();
        addForces();
        add(", 'bodies': [");
        for (int storey = 0, storeys = pick({1, 2, 3}); storey < storeys; ++storey) {
            addBody(storey);
        }
        maybe(0.25, "{'shape': {'mesh': 'models/vase.obj'}, 'static': true, 'scale': ", size_, "},");
        maybe(passive_ ? 0 : 0.3, "{'shape': {'box': ", size_,
              "}, 'export': ", seed_ % 4 == 1 ? "true" : "false", ", 'keyframes': [{'time': 0, 'position': [",
              -3 * size_, ", ", size_, ", 0]}, {'time': 0.6, 'position': [0, ", size_,
              ", 0], 'rotation_degrees': ", vector(200), "}]},");
        add("]}");
        std::replace(json_.begin(), json_.end(), '\'', '"');
        return {json_, passive_};
    }

private:
    template <typename Choice>
    Choice pick(std::initializer_list<Choice> choices) {
        return choices.begin()[random_.bits() % choices.size()];
    }

    template <typename... Parts>
    void add(const Parts&... parts) {
        json_ += concat(parts...);
    }

    template <typename... Parts>
    bool maybe(double chance, const Parts&... parts) {
        const bool taken = random_.uniform() < chance;
        if (taken) {
            add(parts...);
        }
        return taken;
    }

    std::string vector(double reach) {
        const Vec3 v = random_.inUnitBall() * reach;
        return concat('[', v.x, ", ", v.y, ", ", v.z, ']');
    }

    void addOutput() {
        const std::string target = pick({"touchdesigner", "unity", "unreal", "godot", "threejs"});
        add(", 'output': {'target': '", target, '\'');
        if (target != "touchdesigner") {
            const std::string format = pick({"exr32", "exr16", "png8", "png8x2", "auto"});
            add(", 'format': '", format, format == "auto" ? "', 'tolerance': 1" : "'");
            maybe(0.3, ", 'power_of_two': true");
            maybe(format.starts_with("exr") ? 0.3 : 0, ", 'smooth_trajectories': true");
        }
        for (const char* key : {"'texture_width': 7", "'interpolation': 'short_path'", "'compression': 'zip'",
                                "'spare_texture': true", "'loop': true", "'lods': [0.5]", "'events': true",
                                "'rubble': true", "'animated_mesh': true"}) {
            maybe(0.15, ", ", key);
        }
        add('}');
    }

    void addForces() {
        const double chance = passive_ ? 0 : 0.25;
        add(", 'forces': [");
        maybe(chance, "{'blast': {'time': 0.2, 'speed': 8, 'radius': ", 5 * size_,
              ", 'position': ", vector(size_), "}},");
        maybe(chance, "{'push': {'time': 0.1, 'duration': 0.3, 'acceleration': ", vector(20), "}},");
        maybe(chance, "{'vortex': {'speed': 3, 'lift': 8}},");
        maybe(chance, "{'attractor': {'acceleration': 15, 'position': ", vector(size_), "}},");
        maybe(chance, "{'turbulence': {'acceleration': 10, 'size': ", size_, "}},");
        add(']');
    }

    /// It draws apart, so that the rest of a scene does not depend on it.
    void addLooks(int storey) {
        Random own = Random(seed_).branch("looks").branch(storey);
        for (const char* key : {"'natural': true", "'chips': 0.5", "'rough': true", "'inside_depth': true",
                                "'hide_cracks': true", "'inside_texture': 'models/grit.png'"}) {
            if (own.uniform() < 0.3) {
                add(", ", key);
            }
        }
    }

    /// Each fits in a ball of radius `size_`, and has a storey to itself.
    void addBody(int storey) {
        const std::string shape = pick(
            {"'box': [1, 0.6, 0.8]", "'box': [1.2, 0.04, 1]", "'box': [0.08, 1.5, 0.08]",
             "'sphere': 0.5, 'segments': 8", "'cylinder': {'radius': 0.4, 'height': 1}, 'segments': 8",
             "'capsule': {'radius': 0.2, 'height': 1}, 'segments': 8", "'rock': [1, 0.8, 0.6]",
             "'hull': [[0, 0, 0], [0.9, 0, 0], [0, 0.7, 0], [0, 0, 0.5]]", "'mesh': 'models/t_handle.obj'"});
        add("{'shape': {", shape, "}, 'scale': ", size_, ", 'position': [0, ", (1.6 + 2.1 * storey) * size_,
            ", 0]");
        if (!maybe(0.1, ", 'asleep': true")) {
            add(", 'velocity': ", vector(pick({0, 3, 3, 20})));
            add(", 'angular_velocity': ", vector(pick({0, 5, 5, 60})));
            maybe(passive_ ? 0 : 0.3, ", 'release': ", pick({"0.2", "{'time': 0.1, 'speed': 5}"}));
        }
        maybe(0.7, ", 'orientation': 'random'");
        maybe(0.7, ", 'material': '", pick({"concrete", "glass", "wood", "steel", "rubber", "ice"}), '\'');
        maybe(0.4, ", 'grid': {'count': [2, 1, 2], 'spacing': [", 2.1 * size_, ", 0, ", 2.1 * size_, "]}");
        maybe(0.2, ", 'linear_damping': 0.5, 'angular_damping': 2");
        maybe(0.1, ", 'group': 'ghost', 'collides_with': ['ghost']");
        if (maybe(0.5, ", 'fracture': {'pieces': ", pick({2, 6, 15}))) {
            add(pick({"", "", ", 'impact': {}", ", 'grain': {}", ", 'radial': {}"}));
            addLooks(storey);
            add('}');
            maybe(0.6, ", 'bonds': true");
        }
        if (!passive_) {
            maybe(0.1, ", 'anchors': [{'min': [-99, 0, -99], 'max': [0, 99, 0]}]");
            maybe(0.25, ", 'life': {'from': '", pick({"start", "move", "impact", "rest"}),
                  "', 'scale': [[0.1, 1], [0.4, 0]], 'color': [[0, [1, 0, 0]], [1, [0, 0, 1]]]}");
        }
        if (later_.uniform() < 0.4) {
            add(", 'debris': {'count': ", later_.bits() % 60);
            add(later_.uniform() < 0.5 ? "}" : ", 'life': {'from': 'impact', 'scale': [[0, 1], [0.3, 0]]}}");
        }
        add("},");
    }

    std::uint64_t seed_;
    Random random_;
    Random later_; ///< For the keys that finish a shot, so that they leave the other draws alone.
    bool passive_;
    double size_; ///< m
    std::string json_;
};

} // namespace

RandomScene randomScene(std::uint64_t seed) {
    return SceneMaker(seed).make();
}

} // namespace rv::test
