// Chains in Bullet, as rigid bodies with constraints and as multibodies.
#include "chains.hpp"

#include <BulletDynamics/Featherstone/btMultiBody.h>
#include <BulletDynamics/Featherstone/btMultiBodyConstraintSolver.h>
#include <BulletDynamics/Featherstone/btMultiBodyDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>

#include <utility>

namespace rv::bench {
namespace {

btVector3 toBullet(Vec3 v) {
    return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

btQuaternion toBullet(Quat rotation) {
    const Quatf q = rotation.as<float>();
    return {q.x, q.y, q.z, q.w};
}

Vec3 fromBullet(const btVector3& v) {
    return {v.x(), v.y(), v.z()};
}

btVector3 momentsOf(const Piece& piece) {
    return toBullet(Vec3{piece.inertia.x.x, piece.inertia.y.y, piece.inertia.z.z});
}

btVector3 pointOn(const Piece& piece, Vec3 point) {
    return toBullet(unrotate(piece.orientation, point - piece.position));
}

void setPose(Poses& poses, std::size_t index, const btTransform& transform) {
    const btQuaternion q = transform.getRotation();
    poses.position.set(index, fromBullet(transform.getOrigin()));
    poses.orientation.set(index, normalized(Quat{q.x(), q.y(), q.z(), q.w()}));
}

/// A world that spends no time on collisions.
template <typename World, typename Solver>
class BulletChainsIn : public Chains {
public:
    BulletChainsIn(const Model& model, Effort effort)
        : steps_(effort.steps), step_(static_cast<btScalar>(1 / model.timing.fps / effort.steps)),
          dispatcher_(&configuration_), world_(&dispatcher_, &broadPhase_, &solver_, &configuration_) {
        world_.setGravity(toBullet(model.gravity));
        world_.getSolverInfo().m_numIterations = effort.iterations;
    }

    void advance() override {
        for (int step = 0; step < steps_; ++step) {
            world_.stepSimulation(step_, 0);
        }
    }

protected:
    struct BlindWorld : World {
        using World::World;
        void performDiscreteCollisionDetection() override {}
    };

    int steps_;
    btScalar step_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_;
    btDbvtBroadphase broadPhase_;
    Solver solver_;
    BlindWorld world_;
};

class BulletConstraints
    : public BulletChainsIn<btDiscreteDynamicsWorld, btSequentialImpulseConstraintSolver> {
public:
    BulletConstraints(const Model& model, Effort effort) : BulletChainsIn(model, effort) {
        for (const Piece& piece : model.pieces) {
            btRigidBody::btRigidBodyConstructionInfo info(static_cast<btScalar>(piece.mass), nullptr, &shape_,
                                                          momentsOf(piece));
            info.m_startWorldTransform = btTransform(toBullet(piece.orientation), toBullet(piece.position));
            bodies_.push_back(std::make_unique<btRigidBody>(info));
            bodies_.back()->setActivationState(DISABLE_DEACTIVATION);
            world_.addRigidBody(bodies_.back().get(), 0, 0);
        }
        for (const Joint& joint : model.joints) {
            const btVector3 onA = pointOn(model.pieces[joint.a], joint.onA);
            joints_.push_back(
                joint.b == Joint::world
                    ? std::make_unique<btPoint2PointConstraint>(*bodies_[joint.a], onA)
                    : std::make_unique<btPoint2PointConstraint>(*bodies_[joint.a], *bodies_[joint.b], onA,
                                                                pointOn(model.pieces[joint.b], joint.onB)));
            world_.addConstraint(joints_.back().get());
        }
    }

    ~BulletConstraints() override {
        for (const auto& joint : joints_) {
            world_.removeConstraint(joint.get());
        }
        for (const auto& body : bodies_) {
            world_.removeRigidBody(body.get());
        }
    }

    Poses poses() const override {
        Poses poses(bodies_.size());
        for (std::size_t i = 0; i < poses.count; ++i) {
            setPose(poses, i, bodies_[i]->getWorldTransform());
            poses.velocity.set(i, fromBullet(bodies_[i]->getLinearVelocity()));
            poses.angularVelocity.set(i, fromBullet(bodies_[i]->getAngularVelocity()));
        }
        return poses;
    }

private:
    btSphereShape shape_{0.01F};
    std::vector<std::unique_ptr<btRigidBody>> bodies_;
    std::vector<std::unique_ptr<btPoint2PointConstraint>> joints_;
};

class BulletMultibodies : public BulletChainsIn<btMultiBodyDynamicsWorld, btMultiBodyConstraintSolver> {
public:
    BulletMultibodies(const Model& model, Effort effort)
        : BulletChainsIn(model, effort), count_(model.pieces.size()) {
        for (std::size_t first = 0, end = 1; first < count_; ++end) {
            if (end == count_ || model.joints[end].b == Joint::world) {
                addChain(model, std::exchange(first, end), end);
            }
        }
    }

    Poses poses() const override {
        Poses poses(count_);
        std::size_t index = 0;
        for (const auto& chain : chains_) {
            std::vector<btVector3> spins(chain->getNumLinks() + 1), velocities(spins.size());
            chain->compTreeLinkVelocities(spins.data(), velocities.data());
            for (int link = 0; link < chain->getNumLinks(); ++link, ++index) {
                setPose(poses, index,
                        btTransform(chain->localFrameToWorld(link, btMatrix3x3::getIdentity()),
                                    chain->localPosToWorld(link, {0, 0, 0})));
                poses.velocity.set(index, rotate(poses.orientation[index], fromBullet(velocities[link + 1])));
                poses.angularVelocity.set(index,
                                          rotate(poses.orientation[index], fromBullet(spins[link + 1])));
            }
        }
        return poses;
    }

private:
    void addChain(const Model& model, std::size_t first, std::size_t end) {
        btMultiBody& chain = *chains_.emplace_back(
            std::make_unique<btMultiBody>(static_cast<int>(end - first), 1, btVector3(1, 1, 1), true, false));
        const Piece base{.position = model.joints[first].onB};
        chain.setBasePos(toBullet(base.position));
        for (std::size_t index = first; index < end; ++index) {
            const Piece &piece = model.pieces[index],
                        &parent = index == first ? base : model.pieces[index - 1];
            const auto link = static_cast<int>(index - first);
            const Vec3 pivot = model.joints[index].onA;
            chain.setupSpherical(link, static_cast<btScalar>(piece.mass), momentsOf(piece), link - 1,
                                 toBullet(conjugate(piece.orientation) * parent.orientation),
                                 pointOn(parent, pivot), -pointOn(piece, pivot), true);
        }
        chain.finalizeMultiDof();
        chain.setLinearDamping(0);
        chain.setAngularDamping(0);
        chain.setMaxCoordinateVelocity(1e6F);
        world_.addMultiBody(&chain);
    }

    std::size_t count_;
    std::vector<std::unique_ptr<btMultiBody>> chains_;
};

} // namespace

std::unique_ptr<Chains> makeBulletChains(const Model& model, Effort effort) {
    return std::make_unique<BulletConstraints>(model, effort);
}

std::unique_ptr<Chains> makeBulletMultibodies(const Model& model, Effort effort) {
    return std::make_unique<BulletMultibodies>(model, effort);
}

} // namespace rv::bench
