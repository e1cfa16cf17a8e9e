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
        storeys_ = pick({1, 2, 3});
        for (int storey = 0; storey < storeys_; ++storey) {
            addBody(storey);
        }
        maybe(0.25, "{'shape': {'mesh': 'models/vase.obj'}, 'static': true, 'scale': ", size_, "},");
        maybe(passive_ ? 0 : 0.3, "{'shape': {'box': ", size_,
              "}, 'export': ", seed_ % 4 == 1 ? "true" : "false", ", 'keyframes': [{'time': 0, 'position': [",
              -3 * size_, ", ", size_, ", 0]}, {'time': 0.6, 'position': [0, ", size_,
              ", 0], 'rotation_degrees': ", vector(200), "}]},");
        const bool hasBuilding = maybe(0.3, "{'name': 'home', ");
        if (hasBuilding) {
            addBuilding();
        }
        const bool hasChain =
            maybe(0.2, "{'name': 'links', 'shape': {'box': [0.5, 0.1, 0.1]}, 'scale': ", size_,
                  ", 'position': [0, ", 2 * size_, ", ", 5 * size_, "], 'grid': {'count': [5, 1, 1]}},");
        maybe(passive_ ? 0 : 0.2, "{'shape': {'box': ", size_,
              "}, 'release': 0.3, 'fracture': {'pieces': 4}, 'bonds': true, 'keyframes': [{'time': 0, "
              "'position': [",
              6 * size_, ", ", size_, ", 0]}, {'time': 0.6, 'position': [0, ", 3 * size_, ", 0]}]},");
        add(']');
        maybe(hasBuilding ? 0.5 : 0,
              ", 'bonds': [{'between': ['home', 'home'], 'bend_degrees': ", pick({0, 30}), "}]");
        addJoints(hasChain);
        add('}');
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
        maybe(passive_ || seed_ % 3 != 0 ? 0 : 1, "{'cut': {'time': 0.25, 'min': [-99, ", size_ / 2,
              ", -99], 'max': [0, ", 2 * size_, ", 99]}},");
        add(']');
    }

    /// The ground floor of the house, behind the other bodies.
    void addBuilding() {
        add("'shape': {'mesh': 'models/house.obj'}, 'include': ['column_0*', 'slab_0', '*south_0*'], "
            "'scale': ",
            size_ / 2, ", 'position': [0, ", pick({0.0, 1.0}) * size_, ", ", -6 * size_,
            "], 'fracture': {'size': ", size_);
        maybe(0.4, ", 'clusters': 3");
        add("}, 'material': '", pick({"concrete", "reinforced_concrete", "mild_steel"}), "', 'bonds': {");
        maybe(0.6, "'strength': ", pick({3e4, 3e5}) * size_, ", ");
        maybe(0.2, "'hold_until': 0.3, ");
        maybe(0.3, "'regions': [{'min': [0, 0, -99], 'max': [99, 99, 0], 'strength': ", 1e3 * size_, "}], ");
        add("}, 'rules': [{'nodes': 'wall*', 'material': 'brick'}, {'nodes': 'glass*', 'material': 'glass', "
            "'fracture': ",
            pick({"false", "{'pieces': 5, 'radial': {}}"}), "},");
        maybe(0.2, "{'nodes': 'column_0_0', 'static': true, 'fracture': false, 'bonds': false},");
        add("]},");
    }

    void addJoints(bool hasChain) {
        add(", 'joints': [");
        maybe(hasChain ? 1 : 0, "{'chain': {'bodies': ['links']", pick({"", ", 'axis': [0, 0, 1]"}),
              "}}, {'ball': {'bodies': ['links'], 'position': [", -1.25 * size_, ", ", 2 * size_, ", ",
              5 * size_, "]}},");
        if (const std::string kind = pick({"ball", "fixed", "hinge", "slider", "rope", "spring"});
            maybe(0.4, "{'", kind, "': {'bodies': ['storey0'")) {
            maybe(storeys_ > 1 ? 0.6 : 0, ", 'storey1'");
            const std::string place = concat("[0, ", 2.2 * size_, ", 0]");
            if (kind == "rope" || kind == "spring") {
                add("], 'from': ", place, ", 'to': [0, ", 3.5 * size_, ", 0]");
                maybe(kind == "spring" ? 1 : 0, ", 'stiffness': ", pick({1e3, 1e7}) * size_ * size_);
            } else {
                add("], 'position': ", place);
            }
            if (kind == "hinge" || kind == "slider") {
                add(", 'axis': ", vector(1));
                maybe(0.5, kind == "hinge" ? ", 'limits_degrees': [-20, 40]" : ", 'limits': [-0.1, 0.2]");
                maybe(0.3, ", 'friction': 5");
                maybe(passive_ || kind != "hinge" ? 0 : 0.5,
                      ", 'motor': {'speed_degrees': 200, 'torque': 1000}");
            }
            maybe(0.4, ", 'break_force': ", 1e4 * size_ * size_ * size_);
            add("}},");
        }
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
        add("{'name': 'storey", storey, "', 'shape': {", shape, "}, 'scale': ", size_, ", 'position': [0, ",
            (1.6 + 2.1 * storey) * size_, ", 0]");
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
    int storeys_ = 0;
    std::string json_;
};

} // namespace

RandomScene randomScene(std::uint64_t seed) {
    return SceneMaker(seed).make();
}

} // namespace rv::test
