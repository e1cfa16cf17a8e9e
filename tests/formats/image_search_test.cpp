// Which files count as images, and how a model's paths lead to them.
#include "core/limits.hpp"
#include "formats/texture_image.hpp"
#include "samples.hpp"

namespace rv::test {
namespace {

/// Reads "props/a.obj", whose material has the image at `path` for its base colour.
ModelFile modelNaming(const TempFolder& folder, const std::string& path) {
    folder.write("props/a.mtl", concat("newmtl a\nKd 0.5\nmap_Kd ", path, '\n'));
    return importModel(folder.write("props/a.obj", "mtllib a.mtl\nusemtl a\n" + cubeObj));
}

const TextureMap& baseMapOf(const ModelFile& model) {
    return model.meshes[0].materials[0].shading().map(MapRole::baseColor);
}

} // namespace

TEST_CASE("an image is found by the paths that artists' files really have") {
    const std::string png = samplePng(1);
    for (const auto& [stated, real] : {std::pair{"old wood #2.png", "props/old wood #2.png"},
                                       {R"(..\shared\wood.png)", "shared/wood.png"},
                                       {R"(.\Maps\\WOOD.PNG)", "props/maps/Wood.png"},
                                       {R"("C:\Users\ann\kit\wood.png")", "props/wood.png"},
                                       {"D:/kit/trees/oak/wood.png", "props/trees/oak/wood.png"},
                                       {"/Users/ann/Desktop/wood.png", "props/Textures/wood.png"},
                                       {"wood.png", "textures/wood.png"},
                                       {"wood.png", "props/a.fbm/wood.png"},
                                       {"木材.png", "props/木材.png"}}) {
        INFO(stated);
        const TempFolder folder;
        const Path file = folder.write(real, png);
        const ModelFile model = modelNaming(folder, stated);
        REQUIRE(baseMapOf(model));
        CHECK(baseMapOf(model).image->bytes == png);
        CHECK(model.filesRead.size() == 3);
        CHECK(std::filesystem::equivalent(model.filesRead.back(), file));
        CHECK(model.warnings.empty());
    }
}

TEST_CASE("the path as written wins over a file of that name nearby") {
    const TempFolder folder;
    folder.write("props/wood.png", samplePng(1));
    const Path far = folder.write("far/wood.png", samplePng(2));
    CHECK(baseMapOf(modelNaming(folder, toText(far))).image->bytes == samplePng(2));
    CHECK(baseMapOf(modelNaming(folder, "../far/wood.png")).image->bytes == samplePng(2));
    // Two slashes name another computer on Windows, so they are never followed, though here they would lead
    // home.
    CHECK(baseMapOf(modelNaming(folder, '/' + toText(far))).image->bytes == samplePng(1));
}

TEST_CASE("a PNG stands in for a missing PSD of its name, with a warning") {
    const TempFolder folder;
    folder.write("props/wood.png", samplePng(1));
    const ModelFile model = modelNaming(folder, "art/wood.psd");
    CHECK(baseMapOf(model));
    CHECK_THAT(model.warnings.at(0), mentions("\"wood.psd\" is missing, so the .png"));
}

TEST_CASE("what is no image is left out with a warning, and is no input") {
    const TempFolder folder;
    const std::string png = samplePng(1);
    folder.write("notes.txt", "These notes are no image, and must not be copied.");
    folder.write("props/notes.tga", "These notes are no image, and must not be copied.");
    folder.write("props/short.png", png.substr(0, png.size() - 13));
    folder.write("props/empty.png", "");
    folder.write("props/lfs.png", "version https://git-lfs.github.com/spec/v1\n");
    folder.write("props/folder.png/a", "");
    std::filesystem::resize_file(folder.write("props/huge.png", png), limits::imageBytes + 1);
    REQUIRE(run({"mkfifo", toText(folder / "props/pipe.png")}).exitCode == 0);
    for (const auto& [path, problem] : {std::pair{"absent.png", "is missing"},
                                        {"../notes.txt", "is no image"},
                                        {"notes.tga", "is no image"},
                                        {"short.png", "is damaged"},
                                        {"empty.png", "is empty"},
                                        {"lfs.png", "git lfs pull"},
                                        {"folder.png", "is missing"},
                                        {"pipe.png", "is missing"},
                                        {"huge.png", "limit of 256 MiB"}}) {
        INFO(path);
        const ModelFile model = modelNaming(folder, path);
        CHECK(model.meshes[0].materials[0] == Material{"a", {0.5, 0.5, 0.5, 1}});
        CHECK(std::count_if(model.filesRead.begin(), model.filesRead.end(),
                            [](const Path& file) { return std::filesystem::exists(file); }) == 2);
        REQUIRE(model.warnings.size() == 1);
        CHECK_THAT(model.warnings[0], mentions(toText(toPath(path).filename())) && mentions(problem));
    }
    CHECK_THAT(refusal([&] { loadTextureImage(folder / "props/pipe.png"); }), mentions("not a regular file"));
}

TEST_CASE("an image's kind comes from its bytes, and equal loads share them") {
    const TempFolder folder;
    const Path file = folder.write("photo.jpg", samplePng(1));
    const std::shared_ptr<const TextureImage> image = loadTextureImage(file);
    CHECK(image->kind == ImageKind::png);
    CHECK(image->hasAlpha);
    CHECK(image->name == "photo");
    CHECK(image->source == toText(file));
    CHECK(loadTextureImage(file) == image);
    folder.write("photo.jpg", samplePng(2));
    CHECK(loadTextureImage(file)->bytes == samplePng(2));
}

TEST_CASE("each kind of image that ImageMagick writes is known", "[slow]") {
    if (!haveProgram("convert")) {
        return;
    }
    const TempFolder folder;
    for (const ImageKind kind :
         {ImageKind::png, ImageKind::jpeg, ImageKind::webp, ImageKind::tga, ImageKind::bmp, ImageKind::dds,
          ImageKind::tiff, ImageKind::gif, ImageKind::psd, ImageKind::hdr}) {
        const Path file = folder / concat("a", extensionOf(kind));
        INFO(file);
        REQUIRE(run({"convert", "rose:", toText(file)}).exitCode == 0);
        const std::shared_ptr<const TextureImage> image = loadTextureImage(file);
        CHECK(image->kind == kind);
        CHECK(!image->hasAlpha);
        CHECK(!isGreyImage(*image));
    }
    for (const char* name : {"grey.png", "grey.jpg"}) {
        REQUIRE(run({"convert", "rose:", "-colorspace", "Gray", toText(folder / name)}).exitCode == 0);
        CHECK(isGreyImage(*loadTextureImage(folder / name)));
    }
}

} // namespace rv::test
