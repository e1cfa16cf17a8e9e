// data/NAME_data.json, from which players take their parameters.
#pragma once

#include "vat/encode/packer.hpp"

#include <string>

namespace rv {

/// The SideFX Labs data file, with the keys that the open web and Godot players add.
std::string dataFileText(const std::string& name, const encoding::Subject& subject,
                         const encoding::Encoding& encoded);

} // namespace rv
