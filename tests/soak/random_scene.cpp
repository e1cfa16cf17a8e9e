#include "soak/random_scene.hpp"

#include "soak/recipe.hpp"
#include "support/environment.hpp"

#include <array>

namespace rv::test {
namespace {

/// Writes a recipe, as recipe.hpp explains. Choices that other keys or the promises depend on are made here,
/// and the rest are left to it. `@` stands for the folder of the example models.
class SceneMaker {
public:
    explicit SceneMaker(std::uint64_t seed) : seed_(seed), random_(seed) {}

    RandomScene make() {
        add("{'seed': ", seed_, ", <'version': 1,> <'name': 'shot-1',> 'fps': (15|24|30|60),");
        addWorld();
        addTime();
        addOutput();
        addForces();
        add("\n'bodies': [");
        for (int storey = 0; storey < storeys_; ++storey) {
            addStorey(storey);
        }
        addScenery();
        addGivenMotion();
        const bool hasBuilding = addBuilding(), hasChain = addChain();
        add("],");
        maybe(hasBuilding ? 0.5 : 0,
              "\n'bonds': [{'between': ['home', 'home'], <'bend_degrees': 30,> <'strength': 2e5L,>"
              " <'gap': 0.01L,> <'hold_until': 0.2,> <",
              weakRegion, ">}],");
        addJoints(hasChain);
        add('}');
        const bool braked = settles_ || (roughGround_ && !swings_);
        return {withModelFolder(followRecipe(recipe_, size_, random_.branch("recipe"))),
                {passive_, hasGround_ && collides_ && !crushes_,
                 hasGround_ && collides_ && hasGravity_ && !restless_ && braked}};
    }

private:
    static constexpr const char* weakRegion =
        "'regions': [{'min': [0, 0, -99], 'max': [99, 99, 0], 'strength': 1e3L}],";
    static constexpr const char* life =
        "'life': {'from': '(start|move|impact|rest)', 'scale': [[0.1, 1], [0.4, 0]], <'delay': 0.1,>"
        " <'color': [[0, [1, 0, 0]], [1, [0, 0, 1]]],>},";

    bool chance(double share) { return random_.uniform() < share; }

    template <typename... Parts>
    void add(const Parts&... parts) {
        recipe_ += concat(parts...);
    }

    template <typename... Parts>
    bool maybe(double share, const Parts&... parts) {
        const bool taken = chance(share);
        if (taken) {
            add(parts...);
        }
        return taken;
    }

    /// For what does work.
    double ifDriven(double share) const { return passive_ ? 0 : share; }
    /// For what never stops doing it.
    double ifRestless(double share) const { return restless_ ? share : 0; }

    static std::string withModelFolder(const std::string& json) {
        const std::string folder = projectFile("examples/models/").generic_string();
        std::string text;
        for (const char letter : json) {
            text += letter == '@' ? folder : std::string(1, letter);
        }
        return text;
    }

    void addWorld() {
        hasGravity_ = !maybe(0.07, "'gravity': [0, 0, 0],");
        collides_ = !maybe(0.07, "'collisions': false,");
        hasGround_ = maybe(0.9, "\n'ground': {<'height': -0.3L,> <'material': 'stone',> <'friction': 0.9,>");
        if (hasGround_) {
            roughGround_ = maybe(0.8, "'rolling_resistance': 0.3, 'restitution': (0|0|0.5),");
            add(roughGround_ ? "}," : "'restitution': (0|0.9)},");
        }
        add("<'air': {<'density': 3,>", restless_ ? "'wind': 5V" : "", "},>");
        add("\n'solver': {<<'sleep': false,>> <'bounce_threshold': 0.5,>");
        // Fixed steps cannot follow the gyroscopic term of a fast chip, which rightly ends a bake.
        if (!maybe(ifDriven(0.05), "'substeps': 40, 'gyroscopic': 'off', (|'integrator': 'euler',)")) {
            add("<<'gyroscopic': '(mirrored|off)',>>");
        }
        add("},\n'materials': {'own': {'density': 700, 'friction': 0.6, 'restitution': 0.3,"
            " 'rolling_resistance': 0.05, 'strength': 1e5L, <'bend_degrees': 25,>"
            " 'breaks_like': '(stone|wood|glass)'}},");
        maybe(ifDriven(0.2), "'kill': {'height': -1L, <'shrink': false,>},");
    }

    void addTime() {
        add("\n'frames': 12, <'start_frame': 5,>");
        settles_ = maybe(0.4, "'settle_by': (0.4|0.9|1.5|3),");
        endsHeld_ = maybe(0.04, "'retime': [[0, 0], [0.1, 0.5]], 'budget': {'at_rest_by': 1},");
        mayReverse_ =
            maybe(endsHeld_ ? 0 : 0.12, "'retime': ([[0, 0], [0.2, 0.3], [1, 0.4]]|[[0, 0.8], [0.8, 0]]|"
                                        "[[0, 0], [0.2, 0.4], [0.3, 0.4], [0.5, 0]]),");
    }

    void addOutput() {
        const bool merges = maybe(0.07, "'variants': {'long': {}, 'short': {'frames': 9}},");
        maybe(endsHeld_ ? 0 : 0.08,
              "'budget': {<'error': 1e3,> <'error_between_frames': 1e3,> <'crack': 1e3,>"
              " <'texture_bytes': 1e9,> <'triangles': 1e7,>"
              " <'within': {'min': [-1e4, -1e4, -1e4], 'max': [1e4, 1e4, 1e4]},>},");
        add("\n'output': {", merges ? "'merge_variants': true," : "");
        // What shrinks grows in reverse, which the default target rightly refuses.
        if (maybe(mayReverse_ ? 1 : 0.8,
                  "'target': ('unity'|'godot'|'threejs'|'unreal', <'instancing': true,>"
                  " 'pivots': '(auto|very_high|maximum)'), <'power_of_two': true,>")) {
            add("('format': '(exr32|exr16)', <'smooth_trajectories': true,>|'format': '(png8|png8x2)',"
                " <'color_texture': false,>|'format': 'auto', 'tolerance': 5,)");
        }
        add("(||'loop': true,|'trim': true,) <'texture_width': 7,> <'interpolation': 'short_path',>"
            " <'compression': '(zip|none)',> <'spare_texture': true,> <<'lods': [0.5],>> <'events': true,>"
            " <'rubble': true,> <'animated_mesh': true,> <'textures': false,>"
            " <'clips': {'early': [0, 4], 'late': [4, 8]},>},");
    }

    void addForces() {
        const std::string reach = "<'time': 0.1,> <'falloff': (0|2),> 'position': 1LV,";
        const std::string lasting =
            concat(reach, " <'radius': 6L,> ", restless_ ? "<'duration': 0.3,>" : "'duration': 0.3", "}},");
        add("\n'forces': [");
        maybe(ifDriven(0.3),
              "{'blast': {'speed': 8, 'radius': 5L, <'spin': 9,> <'jitter': 0.4,>"
              " <'direction': 2V,>",
              reach, "}},");
        maybe(ifDriven(0.2), "{'push': {'acceleration': 20V,", lasting);
        maybe(ifDriven(0.2), "{'vortex': {'speed': 3, 'lift': 8, <'axis': 1V,> <'pull': 4,>", lasting);
        maybe(ifDriven(0.2), "{'attractor': {'acceleration': 15, <'damping': 2,>", lasting);
        maybe(ifDriven(0.2), "{'turbulence': {'acceleration': 10, 'size': 1L, <'frequency': 3,>", lasting);
        maybe(0.2, "{'cut': {'time': 0.25, 'min': [-99, 0.5L, -99], 'max': [0, 2L, 99]}},");
        add("],");
    }

    /// Each fits in a ball of radius `size_`, and has a storey to itself.
    void addStorey(int storey) {
        const double height = 1.6 + 2.1 * storey;
        add("\n{'name': 'storey", storey, "', 'position': [0, ", height, "L, 0], 'scale': 1L, ",
            "('shape': {('box': [1, 0.6, 0.8]|'box': [1.2, 0.04, 1]|'box': [0.08, 1.5, 0.08]|"
            "'sphere': 0.5, 'segments': 8|'cylinder': {'radius': 0.4, 'height': 1}, 'segments': 8|"
            "'capsule': {'radius': 0.2, 'height': 1}, 'segments': 8|'rock': [1, 0.8, 0.6]|"
            "'hull': [[0, 0, 0], [0.9, 0, 0], [0, 0.7, 0], [0, 0, 0.5]])},)",
            "('orientation': 'random',|'rotation_degrees': 180V,|) <'color': ['#c08040', '#4080c0'],>"
            " (|'material': '(concrete|glass|wood|steel|mild_steel|rubber|ice|own)',)"
            " (|||||'mass': 500W,|'density': {'min': 300, 'max': 3000},) <'friction': (0.2|1),>"
            " <<'restitution': 0.6,>> <'rolling_resistance': 0.1,> <'drag': 2, 'spin_drag': 3,>"
            " <'linear_damping': 0.5, 'angular_damping': 2,> <<'group': 'ghost', 'collides_with': "
            "['ghost'],>>");
        if (!maybe(0.1, "'asleep': true,")) {
            add("'velocity': (0V|3V|3V|20V), '(|||body_)angular_velocity': (0V|5V|5V|60V),");
            maybe(ifDriven(0.3),
                  "'release': (0.2|{'time': 0.1, 'speed': 5, <'from': 1LV,> <'direction': 1V,>}),");
        }
        maybe(ifRestless(0.3), "'force': 500WV, 'torque': 0.1WAV,");
        maybe(ifDriven(storey > 0 ? 0.1 : 0), "'export': false,");
        maybe(ifDriven(0.1), "'anchors': [{'min': [-99, 0, -99], 'max': [0, 99, 0]}],");
        maybe(ifDriven(0.25), life);
        // A few are large enough for the threads to share.
        const bool large = chance(0.005);
        maybe(large ? 0 : 0.3,
              "('grid': {'count': [2, 1, 2], 'spacing': [2.1L, 0, 2.1L], <'stagger': [0.5L, 0, 0],>}|"
              "'scatter': {'count': 3, 'box': [9L, 0, 5L], <'overlap': false,>}),");
        if (chance(large ? 1 : 0.45)) {
            addFracture(large);
        }
        maybe(0.25, "'debris': {'count': (0|8|40), <'size': 0.03L,> <'scatter': 3,> <", life, ">},");
        add("},");
    }

    void addFracture(bool large) {
        const bool bonded = chance(0.65), clustered = bonded && chance(0.25);
        add("\n  'fracture': {");
        if (large || !maybe(0.1, "'seeds': [0.2LV, 0.2LV, 0.2LV, 0.2LV],")) {
            const std::string impact = "{<'position': 0.1LV,> <'radius': 0.3L,>}";
            const std::string radial = "{<'position': 0.1LV,> <'normal': 1V,>}";
            add("'pieces': ", large ? "120" : "(2|5|10)", ", (||'impact': (", impact, "|[", impact, ", ",
                impact, "]),|'radial': (", radial, "|[", radial, ", ", radial, "]),|",
                "'grain': {<'direction': 1V,> <'stretch': 8,>},) <'natural': true,> <'spread': 0.7,>");
        }
        add("<'seed': 7,> <'chips': 0.5,> <'rough': (true|{<'depth': 0.02L,> <'size': 0.2L,>}),>"
            " <<'thickness': 0.03L,>> <'inside_depth': true,> <'hide_cracks': true,>"
            " <'inside_texture': '@grit.png', 'inside_uv_scale': 2,>"
            " <'inside_material': 'core', 'inside_color': '#806040',>",
            clustered ? "'clusters': 2}," : "},");
        if (bonded) {
            add("'bonds': {<'strength': {'min': 1e4L, 'max': 1e6L},> <'bend_degrees': 30,> <'hold_until': "
                "0.3,>",
                clustered ? "<'inner_strength': 1e7L,>}," : "},");
        }
    }

    /// Models, beside the storeys.
    void addScenery() {
        // Without rolling resistance, a ball would rightly circle in the vase's mouth for ever.
        add("\n<{'shape': {'mesh': '@vase.obj'}, 'static': true, 'scale': 1L, 'rolling_resistance': 0.05,"
            " <'debris': {'count': 9},>},>"
            "<{'shape': {'mesh': '@t_handle.obj'}, 'scale': 5L, 'position': [9L, 1L, 0], 'angular_velocity': "
            "20V,"
            " (|'fracture': {'pieces': 4}, 'bonds': true,|'mass': 1, 'inertia': [0.02A, 0.03A, 0.04A],)},>"
            "<<{'shape': {'mesh': '@pane.obj'}, 'units': 'ft', 'up_axis': 'z', 'scale': 3L, 'parts': "
            "'islands',"
            " 'position': [-9L, 1L, 0], 'rules': [{'slot': 'pane', 'material': 'glass',"
            " 'fracture': {'pieces': 6, 'natural': true}, 'bonds': true}]},>>"
            "<<{'shape': {'rock': 0.2L}, 'position': [9L, 2L, 9L], 'scatter': {'count': 6, 'sphere': "
            "1.5L}},>>");
    }

    void addGivenMotion() {
        crushes_ = maybe(ifDriven(0.2),
                         "\n{'shape': {'box': 1L}, <'export': false,> 'keyframes': [{'time': 0, 'position': "
                         "[-3L, 1L, 0]}, {'time': 0.6, 'position': [0, 1L, 0], <'scale': 0.5,>"
                         " ('rotation_degrees': 200V|'orientation': [0, 0.6, 0, 0.8])}]},");
        maybe(
            ifDriven(0.2),
            "\n{'shape': {'box': 1L}, 'release': 0.3, 'fracture': {'pieces': 4}, 'bonds': true, 'keyframes': "
            "[{'time': 0, 'position': [6L, 1L, 6L]}, {'time': 0.6, 'position': [0, 3L, 6L]}]},");
        crushes_ |=
            maybe(ifDriven(0.08), "\n{'shape': {'mesh': '@truck.gltf'}, 'scale': 0.4L, 'animation': true,",
                  restless_ ? "'animation_repeats': true," : "<'release': 0.3,>",
                  "'keyframes': [{'time': 0, 'position': [-6L, 0, 0]}, {'time': 1, 'position': 0V}]},");
    }

    /// A corner of the house's ground floor, behind the other bodies.
    bool addBuilding() {
        return maybe(0.08,
                     "\n{'name': 'home', 'shape': {'mesh': '@house.obj'}, 'include': ['column_0*', 'slab_0', "
                     "'*south_0*'],"
                     " <'exclude': 'frame*',> 'scale': 0.5L, 'position': [0, (0|1L), -7L],"
                     " 'fracture': {'size': 1L, <'clusters': 3,>}, 'material': "
                     "'(concrete|reinforced_concrete|mild_steel)',"
                     " 'bonds': {(|'strength': (3e4L|3e5L),) <'hold_until': 0.3,> <'gap': 0.01L,> <",
                     weakRegion,
                     ">}, <'debris': {'count': 30},> 'rules': [{'nodes': 'wall*', 'material': 'brick'}, "
                     "{'nodes': 'glass*',"
                     " 'material': 'glass', 'fracture': (false|{'pieces': 5, 'radial': {}})},"
                     " <{'nodes': 'column_0_0', 'static': true, 'fracture': false, 'bonds': false},>]},");
    }

    bool addChain() {
        return maybe(0.15,
                     "\n{'name': 'links', 'shape': {'box': [0.5L, 0.1L, 0.1L]}, 'position': [0, 2L, 9L],"
                     " ('grid': {'count': [5, 1, 1]}|'path': {'count': 5, 'points': [[0, 0, 0], "
                     "[2L, 0.5L, 0]], 'tilt': true, <'roll_degrees': 90,>})},");
    }

    void addJoints(bool hasChain) {
        const std::string any = "<'break_force': 1e4W,> <'collide': (true|false),>}},";
        add("\n'joints': [");
        maybe(hasChain ? 1 : 0, "{'chain': {'bodies': ['links'], <'axis': [0, 0, 1],> <'friction': 0.1W,>",
              any, "{'ball': {'bodies': ['links'], 'position': [-0.25L, 2L, 9L]}},");
        const std::string sides =
            concat("': {'bodies': ['storey0', ", storeys_ > 1 ? "(|'storey1')" : "", "],");
        const std::string at = sides + "'position': [0, 2.2L, 0],";
        const std::string span = sides + "'from': [0, 2.2L, 0], 'to': [0, 3.5L, 0],";
        const std::string axis = at + "'axis': 1V, <'friction': 5W,>";
        const bool hasJoint =
            maybe(0.35, "{'(ball", at, "<'friction': 5W,>|fixed", at, "|rope", span, "<'length': 2L,>|spring",
                  span, "'stiffness': (1e3A|1e7A), <'damping': 1e3A,>", passive_ ? "" : "<'length': 1L,>",
                  "|hinge", axis, "(|'limits_degrees': [-20, 40],)",
                  restless_ ? "'motor': {'speed_degrees': 200, 'torque': 1e3W}," : "", "|slider", axis,
                  "(|'limits': [-0.3L, 0.6L],)", restless_ ? "'motor': {'speed': 1L, 'force': 1e4W}," : "",
                  ')', any);
        swings_ = hasChain || hasJoint;
        add(']');
    }

    std::uint64_t seed_;
    Random random_;
    double size_ = std::array{0.02, 0.3, 0.3, 1.0, 5.0}[random_.bits() % 5]; ///< m
    int storeys_ = 1 + static_cast<int>(random_.bits() % 3);
    bool passive_ = seed_ % 2 == 0;
    bool restless_ = seed_ % 6 == 1;
    bool hasGravity_ = false, hasGround_ = false, roughGround_ = false, collides_ = false;
    bool settles_ = false, endsHeld_ = false, mayReverse_ = false, crushes_ = false, swings_ = false;
    std::string recipe_;
};

} // namespace

RandomScene randomScene(std::uint64_t seed) {
    return SceneMaker(seed).make();
}

} // namespace rv::test
