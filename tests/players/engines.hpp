// The players' shaders in small mock engines, each of which imports a bake as the real one does.
#pragma once

#include "players/opengl.hpp"
#include "stored/open_bake.hpp"

namespace rv::test {

/// Every vertex of a bake's mesh at one moment, in source axes and metres.
struct Vertices {
    std::vector<Vec3> positions, normals, colors;
};

/// Whether the tools to build this target's shader are there. If not, this reports a skip.
bool canPlay(Target target);

/// With its include put in, and `defines` before it. Not for `threejs`, which needs a browser.
ShaderSource engineShader(Target target, const std::string& defines = {});

/// The vertex program of our complete shader for Unity.
ShaderSource urpShader();

/// The mesh and textures as imported, and the parameters as a user copies them from the data JSON.
ShaderInputs engineInputs(Target target, const OpenBake& bake, double frame);

Vertices toSourceSpace(Target target, const ShaderResults& results);

Vertices playInEngine(Target target, const OpenBake& bake, double frame);

} // namespace rv::test
