// Diagonalises an inertia tensor. It stands alone because Eigen is slow to compile.
#include "core/rotation.hpp"
#include "dynamics/body/rigid_body.hpp"

#include <Eigen/Eigenvalues>

namespace rv {

PrincipalAxes principalAxes(const Mat3& inertia) {
    // Rounding alone must not turn the axes of a symmetrical shape, as its drag is measured along them.
    constexpr double negligibleProduct = 1e-14;
    const Vec3 diagonal{inertia.x.x, inertia.y.y, inertia.z.z};
    if (largest(absEach(Vec3{inertia.x.y, inertia.y.z, inertia.z.x})) <=
        negligibleProduct * smallest(diagonal)) {
        return {{}, diagonal};
    }

    // The iterative solver uses only arithmetic and square roots; the direct one would call the C library.
    const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(
        Eigen::Matrix3d{{inertia.x.x, inertia.y.x, inertia.z.x},
                        {inertia.x.y, inertia.y.y, inertia.z.y},
                        {inertia.x.z, inertia.y.z, inertia.z.z}});
    const auto toVec3 = [](const Eigen::Vector3d& v) { return Vec3{v.x(), v.y(), v.z()}; };
    const Vec3 first = toVec3(solver.eigenvectors().col(0));
    const Vec3 second = toVec3(solver.eigenvectors().col(1));
    return {normalized(toQuaternion({first, second, cross(first, second)})), toVec3(solver.eigenvalues())};
}

} // namespace rv
