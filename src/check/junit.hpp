// A report as JUnit XML.
#pragma once

#include "check/report.hpp"

namespace rv {

/// Well-formed XML whatever the names and messages hold. It carries no times, so it can be compared.
std::string junitXml(const Report& report);

} // namespace rv
