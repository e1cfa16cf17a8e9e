// Bakes small scenes, and tampers with what they write.
#pragma once

#include "stored/open_bake.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

#include <functional>
#include <string>
#include <vector>

namespace rv::test {

class Bakery : public TempFolder {
public:
    /// Writes the scene of three tumbling boxes, "red", "green" and "blue", over 12 frames.
    Bakery();

    /// Bakes it into `folder` with the given overrides, and returns the manifest's path.
    Path bakeInto(const std::string& folder, const std::vector<std::string>& overrides = {}) const;
};

/// Makes the manifest vouch for the files as they now are, so that only their meaning can give them away.
void reseal(const Path& manifestFile);

/// Lets `change` alter one texel of a texture, and reseals the bake.
void changeTexel(const Path& manifestFile, Path BakeFiles::*texture, std::uint32_t piece, std::uint32_t frame,
                 const std::function<void(float* rgba)>& change);

void overwrite(const Path& file, const std::string& contents);

} // namespace rv::test
