#include "scene/build/debris.hpp"

#include "core/limits.hpp"
#include "core/trig.hpp"
#include "geometry/attributes.hpp"
#include "geometry/mesh_tools.hpp"

#include <map>

namespace rv::scene {
namespace {

constexpr std::uint32_t shapesPerPool = 8;
constexpr double bitPerShard = 0.18;   ///< The default size, over the cube root of a piece's mean volume ...
constexpr double bitPerBody = 0.03;    ///< ... but at most this share of the body's radius ...
constexpr double largestDefault = 0.1; ///< ... or so many m.
constexpr Surface gritSurface{0.7, 0.3, 0}; ///< The least: sharp corners dig in, and kick.

/// The pieces of one body that have the same keys, and so are of one material.
struct Shedder {
    const Body* keys = nullptr;
    DebrisPool pool{};
};

bool isCutBy(const Body& keys, SeedPattern pattern) {
    return keys.isCut() && keys.options().fracture->settings.pattern == pattern;
}

/// Such things are mostly thin, so their shards are wider than their volume says.
bool flakes(const Body& keys) {
    return keys.substance.breaksLike == BreaksLike::glass || isCutBy(keys, SeedPattern::radial);
}

/// Length, thickness and width.
Vec3 proportionsOfBits(const Body& keys) {
    if (keys.substance.breaksLike == BreaksLike::wood || isCutBy(keys, SeedPattern::grain)) {
        return {1.6, 0.2, 0.3};
    }
    return flakes(keys) ? Vec3{1.1, 0.2, 0.8} : Vec3{1, 0.55, 0.85};
}

/// Two ragged triangles, one above the other and turned against it: eight faces, of which two can lie flat.
Primitive makeBit(Vec3 size, Random random) {
    std::vector<Vec3> points;
    for (int corner = 0; corner < 6; ++corner) {
        const double angle = (corner + random.uniform(-0.45, 0.45)) * pi / 3;
        const double radius = random.uniform(0.35, 0.7);
        const Vec3 point{radius * portable::cos(angle), corner % 2 - 0.5, radius * portable::sin(angle)};
        points.push_back(multiplyEach(point, size));
    }
    Primitive bit = makeHull(points);
    translate(bit.mesh, -bit.mass.center);
    return bit;
}

class DebrisMaker {
public:
    DebrisMaker(const SceneContents& contents, std::span<const PieceSource> sources, Model& model)
        : contents_(contents), sources_(sources), model_(model) {}

    void addAll() {
        findShedders();
        findFaces();
        for (auto& [body, shedders] : shedders_) {
            // By their number of pieces, so that the counts add up exactly.
            std::uint64_t total = 0, passed = 0;
            for (const Shedder& shedder : shedders) {
                total += shedder.pool.sources.size();
            }
            const BodyDebris& debris = *contents_.bodies[body].options().debris;
            const std::size_t first = bits_.size();
            for (Shedder& shedder : shedders) {
                passed += shedder.pool.sources.size();
                shedder.pool.count =
                    static_cast<std::uint32_t>(first + debris.count * passed / total - bits_.size());
                if (shedder.pool.count > 0) {
                    addPool(shedder, debris, bits_.size() - first);
                }
            }
        }
        const auto first = static_cast<std::uint32_t>(model_.bakedCount);
        renumberPieces(model_, first, static_cast<std::int64_t>(bits_.size()));
        model_.pieces.insert(model_.pieces.begin() + first, bits_.begin(), bits_.end());
        model_.bakedCount += bits_.size();
    }

private:
    /// Of a body that has cut or bonded parts, the others shed nothing.
    void findShedders() {
        const auto breaks = [](const Body& keys) { return keys.isCut() || keys.options().bonds.has_value(); };
        for (std::uint32_t piece = 0; piece < model_.pieces.size(); ++piece) {
            const std::uint32_t index = model_.pieces[piece].body;
            const Body &body = contents_.bodies[index], *keys = sources_[piece].keys;
            if (!body.options().debris || (!breaks(*keys) && body.anyPart(breaks))) {
                continue;
            }
            if (shedderOf(piece) == nullptr) {
                shedders_[index].push_back({keys});
            }
            shedderOf(piece)->pool.sources.push_back(piece);
        }
    }

    Shedder* shedderOf(std::uint32_t piece) {
        if (const auto found = shedders_.find(model_.pieces[piece].body); found != shedders_.end()) {
            for (Shedder& shedder : found->second) {
                if (shedder.keys == sources_[piece].keys) {
                    return &shedder;
                }
            }
        }
        return nullptr;
    }

    /// Shards part along their cuts whether or not they were glued. Other pieces have faces only by bonds.
    void findFaces() {
        for (auto& [body, shedders] : shedders_) {
            for (Shedder& shedder : shedders) {
                addCuts(shedder.pool);
            }
        }
        for (const Bond& bond : model_.bonds) {
            if (model_.pieces[bond.a].solid == model_.pieces[bond.b].solid) {
                continue;
            }
            Shedder *first = shedderOf(bond.a), *second = shedderOf(bond.b);
            if (first != nullptr) {
                first->pool.faces.push_back(bond);
            }
            if (second != nullptr && second != first) {
                second->pool.faces.push_back({bond.b, bond.a, bond.center, -bond.normal, bond.area});
            }
        }
    }

    /// The shards of one part lie together, in the order of their elements.
    void addCuts(DebrisPool& pool) const {
        for (const std::uint32_t index : pool.sources) {
            const Piece& piece = model_.pieces[index];
            const Assembly& assembly = *sources_[index].assembly;
            const auto element =
                static_cast<std::uint32_t>(sources_[index].number % assembly.elements.size());
            auto face = std::partition_point(assembly.faces.begin(), assembly.faces.end(),
                                             [element](const SharedFace& each) { return each.a < element; });
            for (; face != assembly.faces.end() && face->a == element; ++face) {
                const Vec3 stretch = piece.stretch;
                const Vec3 offset =
                    multiplyEach(face->center - sources_[index].element().mass.center, stretch);
                const Vec3 area =
                    divideEach(face->normal, stretch) * (face->area * stretch.x * stretch.y * stretch.z);
                if (length(area) > 0) {
                    pool.faces.push_back({index, index + (face->b - face->a),
                                          piece.position + rotate(piece.orientation, offset),
                                          rotate(piece.orientation, normalized(area)), length(area)});
                }
            }
        }
    }

    double defaultSize(const Shedder& shedder) const {
        const DebrisPool& pool = shedder.pool;
        double volume = 0;
        for (const std::uint32_t source : pool.sources) {
            volume += model_.pieces[source].volume / static_cast<double>(pool.sources.size());
        }
        const std::uint32_t first = pool.sources.front();
        const double radius = sources_[first].assembly->radius * largest(model_.pieces[first].stretch);
        return std::min({bitPerShard * portable::cbrt(volume) * (flakes(*shedder.keys) ? 2 : 1),
                         bitPerBody * radius, largestDefault});
    }

    /// Bits look like cut faces. Those of a body that has none are plain.
    void dress(Mesh& mesh, const Shedder& shedder, double depthShare) const {
        const BodyFracture* fracture = shedder.keys->options().fracture.get();
        const FractureSettings settings = fracture != nullptr ? fracture->settings : FractureSettings{};
        const Mesh& shard = model_.shapes[model_.pieces[shedder.pool.sources.front()].shape].drawn();
        const auto slot =
            std::find_if(shard.materials.rbegin(), shard.materials.rend(),
                         [&](const Material& each) { return each.name == settings.insideMaterial.name; });
        mesh.materials = {slot != shard.materials.rend() ? *slot : settings.insideMaterial};
        mesh.triangleMaterials.clear();
        mesh.uvs.clear();
        mesh.tangents.clear();
        completeAttributes(mesh);
        for (Uv& uv : mesh.uvs) {
            uv = {static_cast<float>(uv.u * settings.insideUvScale + depthShare),
                  static_cast<float>(uv.v * settings.insideUvScale)};
        }
        if (settings.insideColor != Color{}) {
            mesh.colors.assign(mesh.positions.size(), settings.insideColor);
        }
        float deepest = 0;
        for (const InsideVertex& vertex : shard.inside) {
            deepest = std::max(deepest, vertex.depth);
        }
        if (!shard.inside.empty()) {
            mesh.inside.assign(mesh.positions.size(), {static_cast<float>(deepest * depthShare), 0});
        }
    }

    /// `firstNumber` counts among the bits of its body.
    void addPool(Shedder& shedder, const BodyDebris& debris, std::size_t firstNumber) {
        DebrisPool& pool = shedder.pool;
        const std::uint32_t body = model_.pieces[pool.sources.front()].body;
        // The shapes do not follow the seed, so that variants which differ in it can be merged.
        const Random random = Random(body).branch("debris");
        const double size = debris.size ? *debris.size : defaultSize(shedder);
        const auto firstShape = static_cast<std::uint32_t>(model_.shapes.size());
        std::vector<MassProperties> masses;
        for (std::uint32_t form = 0; form < shapesPerPool; ++form) {
            Primitive bit =
                makeBit(proportionsOfBits(*shedder.keys) * size, random.branch("shape").branch(form));
            dress(bit.mesh, shedder, (form + 0.5) / shapesPerPool);
            model_.shapes.push_back({std::move(bit.mesh), {}});
            masses.push_back(bit.mass);
        }

        const std::shared_ptr<const BodyLife>& life =
            debris.life ? debris.life : shedder.keys->options().life;
        const std::string& name = contents_.bodies[body].name;
        pool.first = static_cast<std::uint32_t>(model_.bakedCount + bits_.size());
        pool.scatter = debris.scatter;
        pool.hiddenFrames = contents_.output.smoothTrajectories ? 2 : 1;
        pool.life = life ? std::shared_ptr<const Life>(life, &life->life) : nullptr;
        for (std::uint32_t index = 0; index < pool.count; ++index) {
            Random own = random.branch(firstNumber + index);
            const Piece& source = model_.pieces[pool.sources[index % pool.sources.size()]];
            Piece& bit = bits_.emplace_back(bitOf(source, masses[index % shapesPerPool], own));
            bit.shape = firstShape + index % shapesPerPool;
            bit.name = name.empty() ? "" : concat(name, "_debris_", firstNumber + index);
            bit.lifeDelay = life ? life->delay.draw(own, "life") : 0;
        }
        model_.debris.push_back(std::move(pool));
    }

    /// It waits inside its source, so that the mesh looks right with no shader.
    static Piece bitOf(const Piece& source, const MassProperties& shape, Random& random) {
        const double draw = random.uniform();
        const double factor =
            0.5 * portable::exp(portable::log(4) * draw * std::sqrt(draw)); // Most are small.
        const double density = source.mass / source.volume;
        Piece bit;
        bit.body = source.body;
        bit.solid = source.solid;
        bit.origin = source.origin;
        bit.stretch = {factor, factor, factor};
        bit.color = source.color;
        const MassProperties solid = stretched(shape, bit.stretch);
        bit.volume = solid.volume;
        bit.mass = density * solid.volume;
        bit.inertia = solid.inertia * density;
        bit.position = source.position;
        bit.orientation = random.rotation();
        bit.drive = Drive::debris;
        bit.drag = source.drag;
        bit.surface = {std::max(source.surface.friction, gritSurface.friction),
                       std::max(source.surface.restitution, gritSurface.restitution), 0};
        bit.collidesWith = 0;
        return bit;
    }

    const SceneContents& contents_;
    std::span<const PieceSource> sources_;
    Model& model_;
    std::map<std::uint32_t, std::vector<Shedder>> shedders_; ///< By body.
    std::vector<Piece> bits_;
};

} // namespace

std::uint64_t bitsAskedFor(const SceneContents& contents) {
    std::uint64_t count = 0;
    for (const Body& body : contents.bodies) {
        count += body.options().debris ? body.options().debris->count : 0;
    }
    return count;
}

void addDebris(const SceneContents& contents, std::span<const PieceSource> sources, Model& model) {
    const std::uint64_t bits = bitsAskedFor(contents);
    if (model.pieces.size() + bits > limits::pieces) {
        throw Error(Fault::input, concat("debris brings the scene to ", model.pieces.size() + bits,
                                         " pieces; the limit is ", limits::pieces));
    }
    if (bits > 0) {
        DebrisMaker(contents, sources, model).addAll();
    }
}

} // namespace rv::scene
