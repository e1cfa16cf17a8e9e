#include "core/number.hpp"
#include "core/text.hpp"
#include "support/catch.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <random>

namespace rv {

TEST_CASE("any double reads back from its exact text") {
    std::mt19937_64 bits(1);
    for (int i = 0; i < 2000; ++i) {
        if (const auto value = std::bit_cast<double>(bits()); !std::isnan(value)) {
            REQUIRE(readNumber<double>(exactText(value)) == value);
        }
    }
    CHECK(readNumber<double>("5e-324") == std::numeric_limits<double>::denorm_min());
    CHECK(readNumber<double>("-inf") == -std::numeric_limits<double>::infinity());
    CHECK(readNumber<double>("0.0e999") == 0.0);
}

TEST_CASE("text that is not wholly a number within range is no number") {
    for (const char* text : {"", " 1", "1 ", "1,5", "1e", "0x10", "+1", "1e999", "-1e999", "0.01E-999"}) {
        INFO(text);
        CHECK_FALSE(readNumber<double>(text));
    }
    CHECK(readNumber<int>("010") == 10);
    CHECK_FALSE(readNumber<int>("1.0"));
    CHECK_FALSE(readNumber<unsigned char>("256"));
}

} // namespace rv
