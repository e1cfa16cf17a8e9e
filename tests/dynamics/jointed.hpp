// Models with joints, and measures of them, for the tests of this folder and for the benchmark.
#pragma once

#include "core/model.hpp"

#include <map>

namespace rv::test {

using JointKeys = std::map<std::string, double, std::less<>>;

/// Adds a joint of a kind from the catalogue, with defaults for the keys left out. The reference lasts until
/// the next is added.
Joint& addJoint(Model& model, const std::string& kind, std::uint32_t a, std::uint32_t b, Vec3 place,
                Vec3 axis = {0, 0, 1}, const JointKeys& keys = {});
/// The same for a rope or a spring.
Joint& addLine(Model& model, const std::string& kind, std::uint32_t a, std::uint32_t b, Vec3 from, Vec3 to,
               const JointKeys& keys = {});

/// Adds `count` links of `mass` each in a straight line, with ball joints between them, and from the first to
/// `holder`. Returns the last link.
std::uint32_t addChain(Model& model, std::uint32_t holder, Vec3 from, Vec3 to, std::uint32_t count,
                       double mass);

/// Where a point that a piece had at time 0 is now. The world's stay where they are.
Vec3 carriedPoint(const Model& model, const Poses& poses, std::uint32_t piece, Vec3 point);
/// m by which all the joints together have come apart.
double sumOfGaps(const Model& model, const Poses& poses);
/// J, of motion and of height.
double totalEnergyOf(const Model& model, const Poses& poses);

} // namespace rv::test
