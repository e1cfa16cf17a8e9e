#include "dynamics/bonds/hinge.hpp"

#include <array>
#include <map>
#include <set>

namespace rv::sim {
namespace {

double areaOf(const Section& section) {
    return section.width * section.thickness;
}

/// m^2. The mean square of the section's reach from `center` along `direction`.
double spreadAlong(const BondGraph& graph, std::span<const std::uint32_t> bonds, Vec3 center,
                   Vec3 direction) {
    double sum = 0, area = 0;
    for (const std::uint32_t index : bonds) {
        const Section& section = graph.bonds[index].section;
        const double offset = dot(graph.model.bonds[index].center - center, direction);
        const double wide = section.width * dot(section.wide, direction),
                     thin = section.thickness * dot(section.thin(), direction);
        sum += areaOf(section) * (offset * offset + (wide * wide + thin * thin) / 12);
        area += areaOf(section);
    }
    return sum / area;
}

/// The way that the solid runs through a crack, which may slant across it: from the middle of the pieces that
/// lie near it on the first side to that of those on the other.
Vec3 runThrough(const BondGraph& graph, std::span<const std::uint32_t> bonds,
                const std::function<bool(std::uint32_t)>& isFirst) {
    std::set<std::uint32_t> near;
    for (const std::uint32_t index : bonds) {
        near.insert({graph.model.bonds[index].a, graph.model.bonds[index].b});
    }
    for (const std::uint32_t piece : std::set(near)) {
        for (const BondGraph::End& end : graph.endsOf(piece)) {
            near.insert(std::uint32_t{end.other});
        }
    }
    std::array<Vec3, 2> moments{};
    std::array<double, 2> volumes{};
    for (const std::uint32_t index : near) {
        const Piece& piece = graph.model.pieces[index];
        moments[isFirst(index) ? 0 : 1] += piece.position * piece.volume;
        volumes[isFirst(index) ? 0 : 1] += piece.volume;
    }
    return normalized(moments[1] / volumes[1] - moments[0] / volumes[0]);
}

} // namespace

std::vector<std::vector<std::uint32_t>> cracksAmong(const Model& model,
                                                    std::span<const std::uint32_t> bonds) {
    std::map<std::uint32_t, std::uint32_t> links;
    const auto rootOf = [&links](std::uint32_t piece) {
        for (auto link = links.find(piece); link != links.end(); link = links.find(piece)) {
            piece = link->second;
        }
        return piece;
    };
    for (const std::uint32_t index : bonds) {
        const std::uint32_t a = rootOf(model.bonds[index].a), b = rootOf(model.bonds[index].b);
        if (a != b) {
            links[std::max(a, b)] = std::min(a, b);
        }
    }
    std::map<std::uint32_t, std::size_t> crackOf;
    std::vector<std::vector<std::uint32_t>> cracks;
    for (const std::uint32_t index : bonds) {
        const auto [entry, added] = crackOf.emplace(rootOf(model.bonds[index].a), cracks.size());
        (added ? cracks.emplace_back() : cracks[entry->second]).push_back(index);
    }
    return cracks;
}

HingeShape shapeOfHinge(const BondGraph& graph, std::span<const std::uint32_t> bonds,
                        const std::function<bool(std::uint32_t)>& isFirst) {
    HingeShape shape;
    double area = 0, strength = 0;
    Vec3 facing;
    for (const std::uint32_t index : bonds) {
        const Bond& bond = graph.model.bonds[index];
        const Section& section = graph.bonds[index].section;
        area += areaOf(section);
        shape.center += bond.center * areaOf(section);
        facing += section.normal * (isFirst(bond.a) ? areaOf(section) : -areaOf(section));
        strength += bond.strength * areaOf(section);
        shape.partingAngle += bond.bendAngle * areaOf(section);
    }
    shape.center = shape.center / area;
    shape.partingAngle /= area;
    const Vec3 run = runThrough(graph, bonds, isFirst);
    const Vec3 normal = dot(run, facing) > tuning::bonds.steepestCut * length(facing)
                            ? run
                            : (facing != Vec3{} ? normalized(facing) : graph.bonds[bonds[0]].section.normal);
    // Its zigzags and slant add nothing to a crack's strength, but one that goes all round a piece still has
    // some.
    const double tensile = strength / area * std::max(dot(facing, normal), tuning::bonds.steepestCut * area);

    // It bends about the moment that made it yield.
    Vec3 moment, force;
    for (const std::uint32_t index : bonds) {
        const Bond& bond = graph.model.bonds[index];
        const Load& load = graph.bonds[index].standing;
        moment += (load.torque + cross(bond.center - shape.center, load.force)) * (isFirst(bond.a) ? 1 : -1);
        force += load.force * (isFirst(bond.a) ? 1 : -1);
    }
    const Vec3 across = cross(normal, moment);
    const Vec3 deep = lengthSquared(across) > 0 ? normalized(across) : perpendicular(normal);
    const Vec3 line = cross(deep, normal);

    const double depth = std::sqrt(12 * spreadAlong(graph, bonds, shape.center, deep));
    shape.halfWidth = line * std::sqrt(spreadAlong(graph, bonds, shape.center, line));
    // A column that bends goes on carrying its load, and what moves onto it as it leans.
    shape.greatestForce = std::clamp(-2 * dot(force, normal), tensile, tuning::bonds.crushingRatio * tensile);
    shape.limitMoment = tensile * depth / 4;
    shape.partingSlip = shape.partingAngle * depth;
    return shape;
}

} // namespace rv::sim
