// A model in Bullet.
#include "dynamics/body/rigid_body.hpp"
#include "engine.hpp"

#include <btBulletDynamicsCommon.h>

namespace rv::bench {
namespace {

btVector3 toBullet(Vec3 v) {
    return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

Vec3 fromBullet(const btVector3& v) {
    return {v.x(), v.y(), v.z()};
}

class BulletEngine : public Engine {
public:
    BulletEngine(const Model& model, int stepsPerFrame)
        : stepsPerFrame_(stepsPerFrame), step_(static_cast<btScalar>(1 / (model.timing.fps * stepsPerFrame))),
          dispatcher_(&configuration_), world_(&dispatcher_, &broadPhase_, &solver_, &configuration_) {
        world_.setGravity(toBullet(model.gravity));
        for (const Piece& piece : model.pieces) {
            addPiece(piece, model.shapes[piece.shape].parts.at(0));
        }
        shapes_.push_back(std::make_unique<btBoxShape>(btVector3(500, 5, 500)));
        addBody(0, {}, {{0, -5, 0}});
        for (const Bond& bond : model.bonds) {
            if (!model.pieces[bond.a].anchored || !model.pieces[bond.b].anchored) {
                addBond(bond);
            }
        }
    }

    ~BulletEngine() override {
        for (const auto& bond : bonds_) {
            world_.removeConstraint(bond.get());
        }
        for (const auto& body : bodies_) {
            world_.removeRigidBody(body.get());
        }
    }

    void advance() override {
        for (int step = 0; step < stepsPerFrame_; ++step) {
            world_.stepSimulation(step_, 0);
            // Only once a broken constraint is gone do its two pieces collide.
            std::erase_if(bonds_, [this](const std::unique_ptr<btFixedConstraint>& bond) {
                if (!bond->isEnabled()) {
                    world_.removeConstraint(bond.get());
                }
                return !bond->isEnabled();
            });
        }
    }

    Poses poses() const override {
        Poses poses(axes_.size());
        for (std::size_t i = 0; i < poses.count; ++i) {
            const btRigidBody& body = *bodies_[i];
            const btQuaternion q = body.getOrientation();
            poses.position.set(i, fromBullet(body.getCenterOfMassPosition()));
            poses.orientation.set(i, normalized(Quat{q.x(), q.y(), q.z(), q.w()}) * conjugate(axes_[i]));
            poses.velocity.set(i, fromBullet(body.getLinearVelocity()));
            poses.angularVelocity.set(i, fromBullet(body.getAngularVelocity()));
        }
        return poses;
    }

private:
    /// Bullet wants a shape in its principal axes.
    void addPiece(const Piece& piece, const ConvexPart& part) {
        PrincipalAxes principal{{}, {piece.inertia.x.x, piece.inertia.y.y, piece.inertia.z.z}};
        if (part.radius > 0) {
            shapes_.push_back(std::make_unique<btSphereShape>(static_cast<btScalar>(part.radius)));
        } else if (const std::optional<Vec3> size = boxSizeOf(part)) {
            shapes_.push_back(std::make_unique<btBoxShape>(toBullet(*size / 2)));
        } else {
            principal = principalAxes(piece.inertia);
            auto hull = std::make_unique<btConvexHullShape>();
            for (const Vec3 point : part.points) {
                hull->addPoint(toBullet(unrotate(principal.axes, point)));
            }
            shapes_.push_back(std::move(hull));
        }
        axes_.push_back(principal.axes);
        addBody(piece.anchored ? 0 : piece.mass, piece.anchored ? Vec3{} : principal.moments,
                {piece.position, piece.orientation * principal.axes, piece.velocity});
    }

    void addBond(const Bond& bond) {
        const btTransform place(btQuaternion::getIdentity(), toBullet(bond.center));
        btRigidBody &a = *bodies_[bond.a], &b = *bodies_[bond.b];
        bonds_.push_back(std::make_unique<btFixedConstraint>(a, b, a.getWorldTransform().inverse() * place,
                                                             b.getWorldTransform().inverse() * place));
        bonds_.back()->setBreakingImpulseThreshold(static_cast<btScalar>(bond.strength * bond.area) * step_);
        world_.addConstraint(bonds_.back().get(), true);
    }

    /// Of the last shape.
    void addBody(double mass, Vec3 moments, const Motion& motion) {
        shapes_.back()->setMargin(0.001F);
        btRigidBody::btRigidBodyConstructionInfo info(static_cast<btScalar>(mass), nullptr,
                                                      shapes_.back().get(), toBullet(moments));
        const Quatf q = motion.orientation.as<float>();
        info.m_startWorldTransform = btTransform(btQuaternion(q.x, q.y, q.z, q.w), toBullet(motion.position));
        info.m_friction = static_cast<btScalar>(std::sqrt(Surface{}.friction)); // Bullet multiplies the two.
        bodies_.push_back(std::make_unique<btRigidBody>(info));
        bodies_.back()->setLinearVelocity(toBullet(motion.velocity));
        world_.addRigidBody(bodies_.back().get());
    }

    int stepsPerFrame_;
    btScalar step_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_;
    btDbvtBroadphase broadPhase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_;
    std::vector<std::unique_ptr<btCollisionShape>> shapes_;
    std::vector<std::unique_ptr<btRigidBody>> bodies_;
    std::vector<std::unique_ptr<btFixedConstraint>> bonds_;
    std::vector<Quat> axes_;
};

} // namespace

std::unique_ptr<Engine> makeBullet(const Model& model, int stepsPerFrame) {
    return std::make_unique<BulletEngine>(model, stepsPerFrame);
}

} // namespace rv::bench
