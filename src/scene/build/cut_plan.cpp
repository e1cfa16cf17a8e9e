#include "scene/build/cut_plan.hpp"

#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "geometry/proportions.hpp"

#include <map>
#include <numeric>

namespace rv::scene {
namespace {

class CutPlanner {
public:
    CutPlanner(const Body& body, const ModelParts& parts) : body_(body), parts_(parts) {
        for (std::size_t part = 0; part < parts.parts.size(); ++part) {
            const BodyOptions& options = parts.parts[part].keys(body).options();
            plan_.parts.push_back({options.fracture.get()});
            if (const auto& fracture = options.fracture) {
                if (!fracture->size && fracture->settings.pattern != SeedPattern::listed &&
                    !options.eachPart.pieces) {
                    sharingShards_.push_back(part);
                }
                if (fracture->clusters > 0 && !options.eachPart.clusters) {
                    sharingChunks_.push_back(part);
                }
            }
        }
    }

    CutPlan plan(const Random& sceneRandom, const Random& bodyRandom) && {
        measure();
        countOwnShards();
        shareShards();
        countChunks();
        drawSeeds(sceneRandom, bodyRandom);
        return std::move(plan_);
    }

private:
    using MeshAsSolid = std::pair<std::uint32_t, double>; ///< A mesh, and the thickness that it is given.

    MeshAsSolid solidOf(std::size_t part) const {
        return {parts_.parts[part].mesh, plan_.parts[part].fracture->settings.thickness};
    }

    double volumeOf(std::size_t part) const { return proportions_.at(solidOf(part)).volume; }

    double totalVolumeOf(std::span<const std::size_t> parts) const {
        return std::accumulate(parts.begin(), parts.end(), std::numeric_limits<double>::min(),
                               [&](double sum, std::size_t part) { return sum + volumeOf(part); });
    }

    /// It takes a repair of the mesh, so only parts whose counts depend on it are measured.
    void measure() {
        for (std::size_t part = 0; part < plan_.parts.size(); ++part) {
            if (const BodyFracture* fracture = plan_.parts[part].fracture;
                fracture != nullptr && fracture->size) {
                proportions_[solidOf(part)];
            }
        }
        for (const auto* sharing : {&sharingShards_, &sharingChunks_}) {
            for (std::size_t index = 0; sharing->size() > 1 && index < sharing->size(); ++index) {
                proportions_[solidOf((*sharing)[index])];
            }
        }
        std::vector<std::pair<const MeshAsSolid, Proportions>*> entries;
        for (auto& entry : proportions_) {
            entries.push_back(&entry);
        }
        parallelForEach(entries.size(), [&](std::size_t index) {
            const auto [mesh, thickness] = entries[index]->first;
            entries[index]->second = measureProportions(parts_.meshes[mesh], thickness);
        });
    }

    /// Listed seeds serve all parts alike, and few of them lie in any one.
    void countOwnShards() {
        double total = 0, chips = 0;
        std::size_t listed = 0;
        for (std::size_t part = 0; part < plan_.parts.size(); ++part) {
            PartCut& cut = plan_.parts[part];
            if (cut.fracture == nullptr) {
                continue;
            }
            double shards = cut.fracture->settings.pieces;
            if (const std::optional<double> size = cut.fracture->size) {
                shards = std::max(1.0, std::round(proportions_.at(solidOf(part)).shardsOf(*size)));
                total += shards;
                chips += shards * cut.fracture->settings.chips;
            } else if (cut.fracture->settings.pattern == SeedPattern::listed) {
                listed = std::max(listed, cut.fracture->settings.points.size());
            } else if (parts_.parts[part].keys(body_).options().eachPart.pieces) {
                plan_.shardsStated += cut.fracture->settings.pieces;
                total += shards;
                chips += shards * cut.fracture->settings.chips;
            }
            cut.shards = static_cast<std::uint32_t>(std::min<double>(shards, limits::shardsPerBody));
        }
        plan_.shardsStated += listed;
        const double ofCopies = std::round(total + chips) * static_cast<double>(body_.copies());
        if (total > limits::shardsPerBody || ofCopies > limits::pieces) {
            throw Error(Fault::input,
                        concat("its fracture asks for ", numberText(ofCopies), " shards; the limit is ",
                               limits::shardsPerBody, " for each copy and ", limits::pieces,
                               R"( in all, so give a larger "size" or fewer "pieces")"));
        }
    }

    /// By volume, and at least one each.
    void shareShards() {
        if (sharingShards_.empty()) {
            return;
        }
        const std::uint32_t shards = plan_.parts[sharingShards_[0]].shards;
        plan_.shardsStated += shards;
        if (sharingShards_.size() > 1) {
            const double total = totalVolumeOf(sharingShards_);
            for (const std::size_t part : sharingShards_) {
                plan_.parts[part].shards =
                    static_cast<std::uint32_t>(std::max(1.0, std::round(shards * volumeOf(part) / total)));
            }
        }
    }

    /// Each part that shares the body's count gets one. The rest go in turn to the part whose chunks are
    /// largest.
    void countChunks() {
        for (PartCut& cut : plan_.parts) {
            cut.chunks = cut.fracture != nullptr ? cut.fracture->clusters : 0;
        }
        if (sharingChunks_.size() < 2) {
            return;
        }
        const std::size_t chunks = plan_.parts[sharingChunks_[0]].chunks;
        std::multimap<double, std::size_t, std::greater<>> byChunkVolume;
        for (const std::size_t part : sharingChunks_) {
            plan_.parts[part].chunks = 1;
            byChunkVolume.emplace(volumeOf(part), part);
        }
        for (std::size_t given = sharingChunks_.size(); given < chunks; ++given) {
            const std::size_t part = byChunkVolume.extract(byChunkVolume.begin()).mapped();
            byChunkVolume.emplace(volumeOf(part) / ++plan_.parts[part].chunks, part);
        }
    }

    /// A node that is cut by a size or under rules draws by its name, so that it breaks alike whichever body
    /// and whichever other nodes it is taken with.
    void drawSeeds(const Random& sceneRandom, const Random& bodyRandom) {
        std::map<std::string_view, std::uint64_t> namesakes;
        for (std::size_t part = 0; part < plan_.parts.size(); ++part) {
            PartCut& cut = plan_.parts[part];
            const std::string& name = parts_.parts[part].name;
            const std::uint64_t earlier = namesakes[name]++;
            if (cut.fracture == nullptr) {
                continue;
            }
            cut.seed = !name.empty() && (cut.fracture->size || body_.options().ruled)
                           ? fractureRandom(cut.fracture, sceneRandom).branch(name).branch(earlier).bits()
                           : Random(fractureRandom(cut.fracture, bodyRandom).bits()).branch(part).bits();
        }
    }

    const Body& body_;
    const ModelParts& parts_;
    CutPlan plan_;
    std::vector<std::size_t> sharingShards_, sharingChunks_; ///< The parts that share the body's own count.
    std::map<MeshAsSolid, Proportions> proportions_;
};

} // namespace

Random fractureRandom(const BodyFracture* fracture, const Random& bodyRandom) {
    return fracture != nullptr && fracture->seed ? Random(*fracture->seed) : bodyRandom.branch("fracture");
}

CutPlan planCuts(const Body& body, const ModelParts& parts, const Random& sceneRandom,
                 const Random& bodyRandom) {
    return CutPlanner(body, parts).plan(sceneRandom, bodyRandom);
}

} // namespace rv::scene
