// How work fails or warns. A message says where, what was found and what is wanted, on one line:
//   wall.json: bodies[3].density is -2; it must be above 0 (kg/m^3, concrete is about 2400)
#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace rv {

/// The values are the program's exit codes.
enum class Fault {
    check = 1,    ///< A comparison, tolerance or budget failed.
    input = 2,    ///< Bad input or usage, or input past a limit.
    resource = 3, ///< Could not write, or ran out of something.
};

/// In the order found. Many pieces with one complaint make one warning, which counts them and names a few.
using Warnings = std::vector<std::string>;

class Error : public std::runtime_error {
public:
    Error(Fault fault, const std::string& message, Warnings warnings = {})
        : std::runtime_error(message), fault_(fault), warnings_(std::move(warnings)) {}

    Fault fault() const { return fault_; }
    /// What had been gathered when the work failed, which often says why it did.
    const Warnings& warnings() const { return warnings_; }

private:
    Fault fault_;
    Warnings warnings_;
};

} // namespace rv
