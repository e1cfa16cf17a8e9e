// Parses the text form of FBX.
#include "formats/bytes.hpp"
#include "formats/import/fbx/parsers.hpp"
#include "formats/import/text_cursor.hpp"

namespace rv {
namespace {

/// A record is `Name: value, value { records }`, and an array is `*count { a: number, number }`.
class TextFbxParser {
public:
    TextFbxParser(std::string_view text, const Path& file, std::deque<std::string>& arrays)
        : text_(text), file_(file), arrays_(arrays) {}

    void parse(FbxRecord& root) {
        advance();
        readRecords(root, 0);
        expect("");
    }

private:
    [[noreturn]] void refuse(std::string_view wanted) const {
        const auto line = std::count(text_.begin(), text_.begin() + at_, '\n') + 1;
        refuseFile(file_,
                   concat("line ", line, ": found ", token_.empty() ? "the end of the file" : quote(token_),
                          " instead of ", wanted, "; this is not an FBX, or it is damaged or cut short"));
    }

    void advance() {
        const auto skipTo = [this](std::size_t found) { at_ = std::min(found, text_.size()); };
        skipTo(text_.find_first_not_of(" \t\r\n,", at_));
        while (at_ < text_.size() && text_[at_] == ';') {
            skipTo(text_.find_first_not_of(" \t\r\n,", text_.find_first_of("\r\n", at_)));
        }
        const std::size_t start = at_;
        if (at_ < text_.size() && text_[at_] == '"') {
            skipTo(std::min(text_.find('"', at_ + 1), text_.size()) + 1);
        } else {
            skipTo(text_.find_first_of(" \t\r\n,;{}:", at_));
            at_ += at_ < text_.size() && (at_ == start || text_[at_] == ':') ? 1 : 0;
        }
        token_ = text_.substr(start, at_ - start);
    }

    void expect(std::string_view token) {
        if (token_ != token) {
            refuse(token.empty() ? "a record" : quote(token));
        }
        advance();
    }

    bool atName() const { return token_.ends_with(':') && !token_.starts_with('"'); }

    void skipRecord() {
        for (std::size_t open = 0; open > 0 || !(token_.empty() || atName() || token_ == "}"); advance()) {
            if (token_.empty()) {
                refuse(quote("}"));
            }
            open += token_ == "{" ? 1 : 0;
            open -= token_ == "}" ? 1 : 0;
        }
    }

    void readRecords(FbxRecord& parent, std::size_t depth) {
        while (atName()) {
            checkFbxGrowth(depth, ++items_, file_);
            FbxRecord record{token_.substr(0, token_.size() - 1)};
            advance();
            if (!isNeededFbxRecord(parent, depth, record.name)) {
                skipRecord();
                continue;
            }
            while (!token_.empty() && !atName() && token_ != "{" && token_ != "}") {
                checkFbxGrowth(depth, ++items_, file_);
                record.values.push_back(token_.starts_with('*') ? readArray() : readValue());
            }
            if (token_ == "{") {
                advance();
                readRecords(record, depth + 1);
                expect("}");
            }
            parent.children.push_back(std::move(record));
        }
    }

    FbxValue readValue() {
        FbxValue value{.type = 'S', .bytes = token_};
        if (token_.starts_with('"')) {
            if (token_.size() < 2 || !token_.ends_with('"')) {
                refuse("text that ends with a quote");
            }
            value.bytes = token_.substr(1, token_.size() - 2);
        } else if (const std::optional<std::int64_t> integer = parseInteger(token_)) {
            value = fbxNumber(*integer);
        } else if (const std::optional<double> number = parseNumber(token_)) {
            value = fbxNumber(*number);
        }
        advance();
        return value;
    }

    FbxValue readArray() {
        const std::int64_t count = parseInteger(token_.substr(1)).value_or(-1);
        advance();
        expect("{");
        if (token_ == "a:") {
            advance();
        }
        std::string& array = arrays_.emplace_back();
        for (std::int64_t i = 0; i != count; ++i, advance()) {
            const std::optional<double> number = parseAnyNumber(token_);
            if (!number) {
                refuse(concat("one of an array's ", count, " numbers"));
            }
            appendBytes(array, *number);
        }
        expect("}");
        return {.type = 'd', .bytes = array};
    }

    std::string_view text_, token_;
    const Path& file_;
    std::deque<std::string>& arrays_;
    std::size_t at_ = 0, items_ = 0;
};

} // namespace

FbxRecord parseTextFbx(std::string_view contents, const Path& file, std::deque<std::string>& arrays) {
    FbxRecord root;
    TextFbxParser(contents, file, arrays).parse(root);
    return root;
}

} // namespace rv
