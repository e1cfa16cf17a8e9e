#include "soak/recipe.hpp"

#include "core/text.hpp"

#include <vector>

namespace rv::test {
namespace {

class Cook {
public:
    Cook(std::string_view recipe, double size, Random random) : rest_(recipe), size_(size), random_(random) {}

    /// Up to the end of the recipe, or of the choice that it is in.
    std::string sequence() {
        std::string text;
        while (!rest_.empty() && std::string_view("|)>").find(rest_[0]) == std::string_view::npos) {
            if (const char letter = take(); letter == '(') {
                text += choice();
            } else if (letter == '<') {
                const std::string part = sequence();
                take();
                text += random_.uniform() < 0.25 ? part : "";
            } else if (letter == 'L' || letter == 'A' || letter == 'W') {
                const double area = size_ * size_;
                const double number = popNumber(text);
                text += concat(number * (letter == 'L' ? size_ : (letter == 'A' ? area : area * size_)));
            } else if (letter == 'V') {
                const double radius = popNumber(text);
                const Vec3 v = random_.inUnitBall() * radius;
                text += concat('[', v.x, ", ", v.y, ", ", v.z, ']');
            } else {
                text += letter;
            }
        }
        return text;
    }

private:
    char take() {
        const char letter = rest_.at(0);
        rest_.remove_prefix(1);
        return letter;
    }

    std::string choice() {
        std::vector<std::string> options{sequence()};
        while (take() == '|') {
            options.push_back(sequence());
        }
        return options[random_.bits() % options.size()];
    }

    static double popNumber(std::string& text) {
        const std::size_t start = text.find_last_not_of("0123456789.e+-") + 1;
        const double number = std::stod(text.substr(start));
        text.erase(start);
        return number;
    }

    std::string_view rest_;
    double size_;
    Random random_;
};

} // namespace

std::string followRecipe(std::string_view recipe, double size, Random random) {
    std::string json;
    for (const char letter : Cook(recipe, size, random).sequence()) {
        if (const std::size_t last = json.find_last_not_of(" \n");
            (letter == ']' || letter == '}') && json.at(last) == ',') {
            json.erase(last);
        }
        json += letter == '\'' ? '"' : letter;
    }
    return json;
}

} // namespace rv::test
