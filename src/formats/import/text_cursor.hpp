// Steps through the words and numbers of a text file, and says where it is when something is wrong.
#pragma once

#include "core/error.hpp"
#include "core/text.hpp"

#include <optional>

namespace rv {

/// All of `text` as a finite number, whatever the locale. A leading plus sign is allowed.
std::optional<double> parseNumber(std::string_view text);
/// The same, but also the ways in which programs print what is not finite, such as "nan" and "-1.#IND".
std::optional<double> parseAnyNumber(std::string_view text);
std::optional<std::int64_t> parseInteger(std::string_view text);

/// Without white space at either end.
std::string_view trimmed(std::string_view text);

/// What may follow the end of a file's data: zeros, the mark that ended a file under DOS, and blanks.
inline constexpr std::string_view filePadding{"\0\x1A \t\r\n", 6};

inline bool isFilePadding(std::string_view bytes) {
    return bytes.find_first_not_of(filePadding) == std::string_view::npos;
}

/// Throws the input error "FILE: PROBLEM".
[[noreturn]] void refuseFile(const Path& file, std::string_view problem);

/// The PROBLEM of such an error.
std::string problemOf(const Error& error, const Path& file);

/// A name or a path from inside a file, made valid UTF-8.
std::string decodeName(std::string_view name, const Path& file);

/// Lines end with LF, CRLF or CR, and go on after a final backslash.
class TextCursor {
public:
    TextCursor(std::string_view text, const Path& file) : text_(text), file_(file) {}

    /// The next word of this line, or nothing at its end or at a comment.
    std::string_view word();
    /// The next word of this line or a later one, or nothing at the end of the file.
    std::string_view nextWord();
    /// What is left of this line, trimmed.
    std::string_view restOfLine();
    /// Moves to the start of the next line. False at the end of the file.
    bool nextLine();

    /// `word` as a number. `wanted` says what it is for.
    double number(std::string_view word, std::string_view wanted) const;

    /// The same for a number that may be other than finite.
    double anyNumber(std::string_view word, std::string_view wanted) const;

    /// Refuses the file at the current line: `found` stands where `wanted` should.
    [[noreturn]] void unexpected(std::string_view found, std::string_view wanted) const;
    [[noreturn]] void refuse(std::string_view problem) const;

    std::size_t offset() const { return at_; }
    bool atEnd() const { return at_ == text_.size(); }
    /// "line 12"
    std::string place() const { return concat("line ", line_); }

private:
    bool atLineEnd(std::size_t at) const {
        return at >= text_.size() || text_[at] == '\n' || text_[at] == '\r';
    }

    std::string_view text_;
    const Path& file_;
    std::size_t at_ = 0;
    std::size_t line_ = 1;
};

} // namespace rv
