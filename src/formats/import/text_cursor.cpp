#include "formats/import/text_cursor.hpp"

#include "core/number.hpp"
#include "formats/files.hpp"

#include <cmath>
#include <limits>

namespace rv {
namespace {

template <typename T>
std::optional<T> parseWhole(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    return readNumber<T>(text);
}

bool isBlankInLine(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v';
}

} // namespace

std::optional<double> parseAnyNumber(std::string_view text) {
    if (const std::optional<double> value = parseWhole<double>(text)) {
        return value;
    }
    if (text.starts_with("1.#") || text.starts_with("-1.#")) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    // What is left is no number, or one beyond the range of a double.
    const std::size_t mark = text.find_first_of("eE");
    const std::optional<std::int64_t> exponent =
        mark == std::string_view::npos ? std::nullopt : parseInteger(text.substr(mark + 1));
    if (!exponent || !parseWhole<double>(text.substr(0, mark))) {
        return std::nullopt;
    }
    return *exponent < 0 ? 0 : std::numeric_limits<double>::infinity();
}

std::optional<double> parseNumber(std::string_view text) {
    const std::optional<double> value = parseAnyNumber(text);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<std::int64_t> parseInteger(std::string_view text) {
    return parseWhole<std::int64_t>(text);
}

std::string_view trimmed(std::string_view text) {
    const auto isSpace = [](char letter) {
        return isBlankInLine(letter) || letter == '\r' || letter == '\n';
    };
    while (!text.empty() && isSpace(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && isSpace(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

void refuseFile(const Path& file, std::string_view problem) {
    throw Error(Fault::input, concat(file, ": ", problem));
}

std::string problemOf(const Error& error, const Path& file) {
    const std::string message = error.what(), start = concat(file, ": ");
    return message.starts_with(start) ? message.substr(start.size()) : message;
}

std::string decodeName(std::string_view name, const Path& file) {
    return decodeText(concat("  ", name), file).substr(2); // Spaces rule out UTF-16.
}

std::string_view TextCursor::word() {
    const auto continues = [this] { return text_[at_] == '\\' && atLineEnd(at_ + 1); };
    while (!atLineEnd(at_) && (isBlankInLine(text_[at_]) || continues())) {
        if (continues()) {
            nextLine();
        } else {
            ++at_;
        }
    }
    const std::size_t start = at_;
    for (; at_ < text_.size(); ++at_) {
        const char letter = text_[at_];
        if (letter > '#' && letter != '\\') { // Nearly every letter.
            continue;
        }
        const std::string_view before = text_.substr(start, at_ - start);
        const bool atComment =
            letter == '#' && before != "1." && before != "-1."; // Those start a NaN from Windows.
        if (atLineEnd(at_) || isBlankInLine(letter) || atComment || continues()) {
            break;
        }
    }
    return text_.substr(start, at_ - start);
}

std::string_view TextCursor::nextWord() {
    std::string_view found = word();
    while (found.empty() && nextLine()) {
        found = word();
    }
    return found;
}

std::string_view TextCursor::restOfLine() {
    const std::size_t start = at_;
    while (!atLineEnd(at_)) {
        ++at_;
    }
    return trimmed(text_.substr(start, at_ - start));
}

bool TextCursor::nextLine() {
    restOfLine();
    if (at_ == text_.size()) {
        return false;
    }
    at_ += text_.substr(at_).starts_with("\r\n") ? 2 : 1;
    ++line_;
    return true;
}

double TextCursor::number(std::string_view word, std::string_view wanted) const {
    const std::optional<double> value = parseNumber(word);
    if (!value) {
        unexpected(word, concat(wanted, " (a finite number, such as -1.5)"));
    }
    return *value;
}

double TextCursor::anyNumber(std::string_view word, std::string_view wanted) const {
    const std::optional<double> value = parseAnyNumber(word);
    return value ? *value : number(word, wanted);
}

void TextCursor::unexpected(std::string_view found, std::string_view wanted) const {
    if (!found.empty()) {
        refuse(concat("found ", quote(found), " instead of ", wanted));
    }
    refuse(concat(at_ == text_.size() ? "the file" : "the line", " ends where it needs ", wanted));
}

void TextCursor::refuse(std::string_view problem) const {
    refuseFile(file_, concat(place(), ": ", problem));
}

} // namespace rv
