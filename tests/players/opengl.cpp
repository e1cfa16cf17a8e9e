// A surfaceless EGL context, and transform feedback in it.
#include "players/opengl.hpp"

#include "support/environment.hpp"

#include <stdexcept>

#ifdef RIGIDVAT_HAVE_EGL

#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <algorithm>
#include <iostream>

namespace rv::test {
namespace {

bool startOpenGl() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) {
        return false;
    }
    const std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    EGLContext context = eglCreateContext(display, nullptr, nullptr, version.data());
    if (context == nullptr || eglMakeCurrent(display, nullptr, nullptr, context) == EGL_FALSE) {
        return false;
    }
    std::cout << "Shaders run on " << glGetString(GL_RENDERER) << ", OpenGL " << glGetString(GL_VERSION)
              << '\n';

    GLuint picture = 0, framebuffer = 0, vertexArray = 0;
    glCreateRenderbuffers(1, &picture);
    glNamedRenderbufferStorage(picture, GL_RGBA32F, 1, 1);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, picture);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, 1, 1);
    glCreateVertexArrays(1, &vertexArray);
    glBindVertexArray(vertexArray);
    return true;
}

/// Returns the compiler's log.
std::string attachStage(GLuint program, GLenum stage, const std::string& text) {
    const GLuint shader = glCreateShader(stage);
    const char* start = text.c_str();
    glShaderSource(shader, 1, &start, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    std::array<char, 4096> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    return log.data();
}

GLuint buildProgram(const ShaderSource& source) {
    const GLuint program = glCreateProgram();
    std::string logs = attachStage(program, GL_VERTEX_SHADER, source.vertex);
    if (!source.fragment.empty()) {
        logs += attachStage(program, GL_FRAGMENT_SHADER, source.fragment);
    }
    std::vector<const char*> names(source.outputs.size());
    std::transform(source.outputs.begin(), source.outputs.end(), names.begin(),
                   [](const std::string& name) { return name.c_str(); });
    glTransformFeedbackVaryings(program, static_cast<GLsizei>(names.size()), names.data(),
                                GL_SEPARATE_ATTRIBS);
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == 0) {
        std::array<char, 4096> log{};
        glGetProgramInfoLog(program, log.size(), nullptr, log.data());
        throw std::runtime_error(logs + log.data());
    }
    return program;
}

/// The buffers and textures of one run.
struct GlObjects {
    std::vector<GLuint> buffers, textures;

    GlObjects() = default;
    GlObjects(const GlObjects&) = delete;
    GlObjects& operator=(const GlObjects&) = delete;
    ~GlObjects() {
        glDeleteBuffers(static_cast<GLsizei>(buffers.size()), buffers.data());
        glDeleteTextures(static_cast<GLsizei>(textures.size()), textures.data());
    }

    GLuint addBuffer(std::size_t vertices, const Float4* values) {
        glCreateBuffers(1, &buffers.emplace_back());
        glNamedBufferData(buffers.back(), static_cast<GLsizeiptr>(vertices * sizeof(Float4)), values,
                          GL_STREAM_COPY);
        return buffers.back();
    }

    /// Returns the texture's unit.
    GLint addTexture(const ShaderTexture& image) {
        const auto unit = static_cast<GLuint>(textures.size());
        const auto width = static_cast<GLsizei>(image.width), height = static_cast<GLsizei>(image.height);
        glCreateTextures(GL_TEXTURE_2D, 1, &textures.emplace_back());
        glTextureStorage2D(textures.back(), 1, GL_RGBA32F, width, height);
        glTextureSubImage2D(textures.back(), 0, 0, 0, width, height, GL_RGBA, GL_FLOAT, image.rgba.data());
        glBindTextureUnit(unit, textures.back());
        return static_cast<GLint>(unit);
    }
};

template <typename Value>
Value entryForUniform(const std::map<std::string, Value>& entries, const std::string& uniform) {
    auto found = entries.find(uniform);
    if (found == entries.end()) {
        found = std::find_if(entries.begin(), entries.end(), [&](const auto& entry) {
            return uniform.find(entry.first) != std::string::npos;
        });
    }
    return found == entries.end() ? Value{} : found->second;
}

void setUniforms(GLuint program, const ShaderInputs& inputs, GlObjects& objects) {
    GLint count = 0;
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    for (GLuint index = 0; index < static_cast<GLuint>(count); ++index) {
        std::array<char, 256> name{};
        GLint size = 0;
        GLenum type = 0;
        glGetActiveUniform(program, index, name.size(), nullptr, &size, &type, name.data());
        const GLint location = glGetUniformLocation(program, name.data());
        const Float4 value = entryForUniform(inputs.uniforms, name.data());
        if (type == GL_SAMPLER_2D) {
            glUniform1i(location, objects.addTexture(entryForUniform(inputs.textures, name.data())));
        } else if (type == GL_FLOAT_VEC4) {
            glUniform4fv(location, 1, value.data());
        } else if (type == GL_FLOAT_VEC3) {
            glUniform3fv(location, 1, value.data());
        } else if (type == GL_FLOAT_VEC2) {
            glUniform2fv(location, 1, value.data());
        } else if (type == GL_FLOAT) {
            glUniform1f(location, value[0]);
        } else {
            glUniform1i(location, static_cast<GLint>(value[0]));
        }
    }
}

std::vector<Float4> readOutput(GLuint program, GLuint index, GLuint buffer, std::size_t vertices) {
    GLsizei size = 0;
    GLenum type = 0;
    glGetTransformFeedbackVarying(program, index, 0, nullptr, &size, &type, nullptr);
    const std::size_t width = type == GL_FLOAT_VEC3 ? 3 : 4;
    std::vector<float> packed(vertices * width);
    glGetNamedBufferSubData(buffer, 0, static_cast<GLsizeiptr>(packed.size() * sizeof(float)), packed.data());
    std::vector<Float4> values(vertices);
    for (std::size_t i = 0; i < vertices; ++i) {
        std::copy_n(&packed[i * width], width, values[i].begin());
    }
    return values;
}

} // namespace

bool haveOpenGl() {
    static const bool started = startOpenGl();
    if (!started) {
        skip("an EGL driver with OpenGL 4.5, such as Mesa");
    }
    return started;
}

ShaderResults runShader(const ShaderSource& source, const ShaderInputs& inputs) {
    static std::map<std::string, GLuint> programs;
    GLuint& program = programs[source.vertex + source.fragment];
    program = program != 0 ? program : buildProgram(source);
    glUseProgram(program);

    GlObjects objects;
    const std::size_t vertices = inputs.attributes.at(0).size();
    for (GLuint index = 0; index < source.outputs.size(); ++index) {
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, index, objects.addBuffer(vertices, nullptr));
    }
    for (GLuint location = 0; location < inputs.attributes.size(); ++location) {
        glBindBuffer(GL_ARRAY_BUFFER, objects.addBuffer(vertices, inputs.attributes[location].data()));
        glVertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
        glEnableVertexAttribArray(location);
    }
    setUniforms(program, inputs, objects);

    glClear(GL_COLOR_BUFFER_BIT);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(vertices));
    glEndTransformFeedback();

    ShaderResults results;
    for (GLuint index = 0; index < source.outputs.size(); ++index) {
        results.outputs.push_back(readOutput(program, index, objects.buffers[index], vertices));
    }
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, results.pixel.data());
    for (GLuint location = 0; location < inputs.attributes.size(); ++location) {
        glDisableVertexAttribArray(location);
    }
    if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
        throw std::runtime_error(concat("OpenGL error ", error));
    }
    return results;
}

} // namespace rv::test

#else

namespace rv::test {

bool haveOpenGl() {
    skip("the EGL and OpenGL development files, when the tests are configured");
    return false;
}

ShaderResults runShader(const ShaderSource& /*source*/, const ShaderInputs& /*inputs*/) {
    throw std::logic_error("built without OpenGL");
}

} // namespace rv::test

#endif
