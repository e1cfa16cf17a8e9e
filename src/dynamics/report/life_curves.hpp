// The scale and colour that a life, or the kill plane, gives at some age.
#pragma once

#include "core/model.hpp"

namespace rv {

/// `age` is in seconds on the life's own clock, and may be minus infinity.
double scaleAtAge(const Life& life, double age);
Color colorAtAge(const Life& life, Color own, double age);

/// So many seconds after the kill plane stopped a piece.
double scaleAfterKill(double age);

} // namespace rv
