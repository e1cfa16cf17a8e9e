#include "engines/string_literal.hpp"

#include <nlohmann/json.hpp>

namespace rv {

std::string stringLiteral(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace rv
