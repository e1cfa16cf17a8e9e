// Which program this is. The build writes the definitions.
#pragma once

#include <string_view>

namespace rv {

/// The release and a fingerprint of the source code, as in "1.2.0+3fa94c1e". Someone who changes the solver
/// gets another one, so that their earlier bakes are not skipped as up to date.
std::string_view buildVersion();

} // namespace rv
