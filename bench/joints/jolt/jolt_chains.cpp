// Chains in Jolt.
#include "../chains.hpp"
#include "support/jolt.hpp"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <stdexcept>

namespace rv::bench {
namespace {

class JoltChains : public Chains {
public:
    JoltChains(const Model& model, Effort effort)
        : steps_(effort.steps), step_(static_cast<float>(1 / model.timing.fps / effort.steps)) {
        layers_.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
        layerFilter_.emplace(layers_, 1, pairFilter_, 1);
        system_.Init(static_cast<JPH::uint>(model.pieces.size()), 0, 16, 16, layers_, *layerFilter_,
                     pairFilter_);
        JPH::PhysicsSettings settings;
        settings.mNumVelocitySteps = static_cast<JPH::uint>(effort.iterations);
        settings.mNumPositionSteps = static_cast<JPH::uint>((effort.iterations + 4) / 5); // As by default.
        settings.mAllowSleeping = false;
        system_.SetPhysicsSettings(settings);
        system_.SetGravity(toJolt(model.gravity));

        const JPH::ShapeRefC shape = new JPH::SphereShape(0.01F);
        for (const Piece& piece : model.pieces) {
            addBody(piece, shape);
        }
        for (const Joint& joint : model.joints) {
            JPH::PointConstraintSettings point;
            point.mPoint1 = point.mPoint2 = toJolt(joint.onA);
            system_.AddConstraint(point.Create(
                joint.b == Joint::world ? JPH::Body::sFixedToWorld : *bodies_[joint.b], *bodies_[joint.a]));
        }
        system_.OptimizeBroadPhase();
    }

    void advance() override {
        for (int step = 0; step < steps_; ++step) {
            if (system_.Update(step_, 1, &memory_, &jobs_) != JPH::EPhysicsUpdateError::None) {
                throw std::runtime_error("Jolt ran out of room");
            }
        }
    }

    Poses poses() const override { return posesOf(bodies_); }

private:
    void addBody(const Piece& piece, const JPH::ShapeRefC& shape) {
        JPH::BodyCreationSettings body(shape, toJolt(piece.position), toJolt(piece.orientation),
                                       JPH::EMotionType::Dynamic, 0);
        body.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
        body.mMassPropertiesOverride.mMass = static_cast<float>(piece.mass);
        body.mMassPropertiesOverride.mInertia =
            JPH::Mat44::sScale(toJolt(Vec3{piece.inertia.x.x, piece.inertia.y.y, piece.inertia.z.z}));
        body.mLinearDamping = body.mAngularDamping = 0;
        body.mMaxAngularVelocity = 1e4F;
        JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
        bodies_.push_back(bodies.CreateBody(body));
        bodies.AddBody(bodies_.back()->GetID(), JPH::EActivation::Activate);
    }

    int steps_;
    float step_;
    JPH::TempAllocatorImpl memory_{32 << 20};
    JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
    JPH::BroadPhaseLayerInterfaceTable layers_{1, 1};
    JPH::ObjectLayerPairFilterTable pairFilter_{1};
    std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> layerFilter_;
    JPH::PhysicsSystem system_;
    std::vector<JPH::Body*> bodies_;
};

} // namespace

std::unique_ptr<Chains> makeJoltChains(const Model& model, Effort effort) {
    startJolt();
    return std::make_unique<JoltChains>(model, effort);
}

} // namespace rv::bench
