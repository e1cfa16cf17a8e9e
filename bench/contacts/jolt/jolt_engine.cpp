// A model in Jolt.
#include "../engine.hpp"
#include "support/jolt.hpp"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <stdexcept>

namespace rv::bench {
namespace {

constexpr JPH::ObjectLayer stillLayer = 0, movingLayer = 1;

JPH::ShapeRefC joltShape(const ConvexPart& part) {
    if (part.radius > 0) {
        return new JPH::SphereShape(static_cast<float>(part.radius));
    }
    if (const std::optional<Vec3> size = boxSizeOf(part)) {
        return new JPH::BoxShape(toJolt(*size / 2));
    }
    JPH::Array<JPH::Vec3> points;
    for (const Vec3 point : part.points) {
        points.push_back(toJolt(point));
    }
    const JPH::ShapeSettings::ShapeResult hull = JPH::ConvexHullShapeSettings(points).Create();
    if (hull.HasError()) {
        throw std::runtime_error(hull.GetError().c_str());
    }
    return hull.Get();
}

class JoltEngine : public Engine {
public:
    JoltEngine(const Model& model, std::optional<float> slop)
        : step_(static_cast<float>(1 / model.timing.fps)) {
        for (const JPH::ObjectLayer layer : {stillLayer, movingLayer}) {
            layers_.MapObjectToBroadPhaseLayer(layer, JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer)));
            pairFilter_.EnableCollision(layer, movingLayer);
        }
        layerFilter_.emplace(layers_, 2, pairFilter_, 2);
        const auto count = static_cast<JPH::uint>(model.pieces.size());
        system_.Init(count + 1, 0, 32 * count, 16 * count, layers_, *layerFilter_, pairFilter_);
        JPH::PhysicsSettings settings;
        settings.mPenetrationSlop = slop.value_or(settings.mPenetrationSlop);
        system_.SetPhysicsSettings(settings);
        system_.SetGravity(toJolt(model.gravity));

        std::vector<JPH::ShapeRefC> shapes;
        shapes.reserve(model.shapes.size());
        for (const Shape& shape : model.shapes) {
            shapes.push_back(joltShape(shape.parts.at(0)));
        }
        for (const Piece& piece : model.pieces) {
            JPH::BodyCreationSettings body(shapes[piece.shape], toJolt(piece.position),
                                           toJolt(piece.orientation), JPH::EMotionType::Dynamic, movingLayer);
            body.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
            body.mMassPropertiesOverride.mMass = static_cast<float>(piece.mass);
            body.mLinearVelocity = toJolt(piece.velocity);
            bodies_.push_back(add(body));
        }
        add({new JPH::BoxShape({500, 5, 500}),
             {0, -5, 0},
             JPH::Quat::sIdentity(),
             JPH::EMotionType::Static,
             stillLayer});
        system_.OptimizeBroadPhase();
    }

    void advance() override {
        if (system_.Update(step_, 1, &memory_, &jobs_) != JPH::EPhysicsUpdateError::None) {
            throw std::runtime_error("Jolt dropped contacts");
        }
    }

    Poses poses() const override { return posesOf(bodies_); }

private:
    JPH::Body* add(JPH::BodyCreationSettings body) {
        body.mFriction = static_cast<float>(Surface{}.friction);
        body.mLinearDamping = body.mAngularDamping = 0;
        JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
        JPH::Body* const added = bodies.CreateBody(body);
        bodies.AddBody(added->GetID(), JPH::EActivation::Activate);
        return added;
    }

    float step_;
    JPH::TempAllocatorImpl memory_{256 << 20};
    JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
    JPH::BroadPhaseLayerInterfaceTable layers_{2, 2};
    JPH::ObjectLayerPairFilterTable pairFilter_{2};
    std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> layerFilter_;
    JPH::PhysicsSystem system_;
    std::vector<JPH::Body*> bodies_;
};

} // namespace

std::unique_ptr<Engine> makeJolt(const Model& model, std::optional<float> slop) {
    startJolt();
    return std::make_unique<JoltEngine>(model, slop);
}

} // namespace rv::bench
