// Judges a finished encoding: refuses what would not play, and warns of what would play wrongly.
#pragma once

#include "core/error.hpp"
#include "vat/encode/packer.hpp"

namespace rv::encoding {

/// A frame rate at which the fastest piece turns no more than `turns` in a frame.
double frameRateFor(const Subject& subject, double turns);

void review(const Subject& subject, const Encoding& encoding, Warnings& warnings);

} // namespace rv::encoding
