#include "bake/bullet_bake.hpp"

#include "core/random.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <btBulletDynamicsCommon.h>

#include <array>
#include <deque>
#include <memory>
#include <vector>

namespace rv::bench {
namespace {

constexpr int peerTextureWidth = 2000;

btVector3 toBullet(Vec3 v) {
    return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

/// A frame at a time, from one plane for each channel, which OpenEXR copies fastest.
class PeerTexture {
public:
    PeerTexture(const Path& file, const Flight& flight)
        : rows_((flight.pieces + peerTextureWidth - 1) / peerTextureWidth) {
        Imf::Header header(peerTextureWidth, rows_ * flight.frames);
        header.compression() = Imf::NO_COMPRESSION;
        for (const char* channel : channels) {
            header.channels().insert(channel, Imf::Channel(Imf::FLOAT));
        }
        planes_.fill(std::vector<float>(static_cast<std::size_t>(rows_) * peerTextureWidth));
        file_ = std::make_unique<Imf::OutputFile>(file.c_str(), header, 0);
    }

    void set(std::size_t piece, const std::array<btScalar, 4>& texel) {
        for (std::size_t channel = 0; channel < texel.size(); ++channel) {
            planes_[channel][piece] = static_cast<float>(texel[channel]);
        }
    }

    void writeFrame() {
        Imf::FrameBuffer buffer;
        for (std::size_t channel = 0; channel < planes_.size(); ++channel) {
            buffer.insert(channels[channel],
                          Imf::Slice::Make(Imf::FLOAT, planes_[channel].data(),
                                           Imath::V2i(0, file_->currentScanLine()), peerTextureWidth, rows_));
        }
        file_->setFrameBuffer(buffer);
        file_->writePixels(rows_);
    }

private:
    static constexpr std::array<const char*, 4> channels{"R", "G", "B", "A"};

    int rows_;
    std::array<std::vector<float>, 4> planes_;
    std::unique_ptr<Imf::OutputFile> file_;
};

struct PeerWorld {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    std::deque<btBoxShape> shapes;
    std::deque<btRigidBody> bodies;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};

    btRigidBody& makeBox(int index, Random& random) {
        btBoxShape& shape = shapes.emplace_back(toBullet(random.uniform({0.1, 0.1, 0.1}, {0.5, 0.5, 0.5})));
        btVector3 inertia;
        shape.calculateLocalInertia(1, inertia);
        btRigidBody& body = bodies.emplace_back(1, nullptr, &shape, inertia);
        const Quaternion<btScalar> q = random.rotation().as<btScalar>();
        const Vector3<int> cell{index % 100, index / 10'000, index / 100 % 100};
        body.setCenterOfMassTransform(btTransform({q.x, q.y, q.z, q.w}, toBullet(cell.as<double>() * 10.0)));
        body.setLinearVelocity(toBullet(random.uniform({2, 14, 1}, {4, 16, 3})));
        body.setAngularVelocity(toBullet(random.uniform({-5, -5, -5}, {5, 5, 5})));
        body.setActivationState(DISABLE_DEACTIVATION);
        return body;
    }

    /// What the world does to a body that touches nothing, gyroscopic term included.
    void integrate(btScalar h) {
        const btVector3 fall = world.getGravity() * h;
        for (btRigidBody& body : bodies) {
            body.setLinearVelocity(body.getLinearVelocity() + fall);
            body.setAngularVelocity(body.getAngularVelocity() +
                                    body.computeGyroscopicImpulseImplicit_Body(h));
            btTransform next;
            body.predictIntegratedTransform(h, next);
            body.proceedToTransform(next);
        }
    }
};

} // namespace

void bakeWithBullet(const Flight& flight, double velocityPrediction, const Path& folder) {
    // Never destroyed: taking a large world apart is slow, and a real baker would just exit.
    static PeerWorld* peer = nullptr;
    peer = new PeerWorld;
    peer->world.setGravity(toBullet({0, -9.81, 0}));
    peer->broadphase.setVelocityPrediction(static_cast<btScalar>(velocityPrediction));
    Random random(1);
    for (int i = 0; i < flight.pieces; ++i) {
        btRigidBody& body = peer->makeBox(i, random);
        if (flight.collisions) {
            peer->world.addRigidBody(&body);
        }
    }
    PeerTexture positions(folder / "pos.exr", flight), rotations(folder / "rot.exr", flight);
    for (int frame = 0; frame < flight.frames; ++frame) {
        const btScalar h = 1 / static_cast<btScalar>(flight.fps);
        if (frame > 0 && flight.collisions) {
            peer->world.stepSimulation(h, 0);
        } else if (frame > 0) {
            peer->integrate(h);
        }
        std::size_t piece = 0;
        for (const btRigidBody& body : peer->bodies) {
            const btVector3& p = body.getCenterOfMassPosition();
            const btQuaternion q = body.getOrientation();
            positions.set(piece, {p.x(), p.y(), p.z(), 1});
            rotations.set(piece++, {q.x(), q.y(), q.z(), q.w()});
        }
        positions.writeFrame();
        rotations.writeFrame();
    }
}

} // namespace rv::bench
