#include "cli/manual.hpp"

#include <regex>

namespace rv::test {
namespace {

struct CodeBlock {
    std::string language;
    std::string text;
};

std::vector<CodeBlock> codeBlocksOf(const Path& page) {
    std::vector<CodeBlock> blocks;
    std::istringstream lines(contentsOf(page));
    bool inside = false;
    for (std::string line; std::getline(lines, line);) {
        line.erase(0, line.find_first_not_of(' '));
        if (line.starts_with("```")) {
            inside = !inside;
            if (inside) {
                blocks.push_back({line.substr(3), {}});
            }
        } else if (inside) {
            blocks.back().text += line.ends_with('\\') ? line.substr(0, line.size() - 1) : line + '\n';
        }
    }
    return blocks;
}

/// The command that tries this line of a block, if there is one.
std::string commandFor(const CodeBlock& block, const std::string& line) {
    if (block.language == "sh" && line.starts_with("scripts/bake ")) {
        return "rigidvat " + line.substr(line.find('/') + 1);
    }
    if (block.language == "sh" && (line.starts_with("rigidvat ") || line.starts_with("build/rigidvat "))) {
        return line.substr(line.find("rigidvat"));
    }
    return {};
}

} // namespace

std::set<Path> manualPages(const Path& project) {
    std::set<Path> pages{project / "README.md"};
    for (const auto& entry : std::filesystem::recursive_directory_iterator(project / "docs")) {
        if (entry.path().extension() == ".md") {
            pages.insert(entry.path());
        }
    }
    return pages;
}

ManualCounts followManual(const Path& project, const std::string& exampleFlags) {
    const Workspace here;
    std::filesystem::create_directory_symlink(project / "examples", here / "examples");
    std::filesystem::create_directory_symlink(project / "examples/models", here / "models");
    const std::regex bakeOfExample(R"(bake examples/\w+\.json)");
    int scenes = 0;
    int commands = 0;
    for (const Path& page : manualPages(project)) {
        INFO(toText(page));
        for (const CodeBlock& block : codeBlocksOf(page)) {
            if (std::smatch name; std::regex_search(block.text, name, std::regex(R"(^// (\S+\.json)\n)"))) {
                here.write(name[1], block.text);
                here.expect(0, concat("rigidvat check ", name.str(1)));
                ++scenes;
            }
            std::istringstream lines(block.text);
            for (std::string line; std::getline(lines, line);) {
                if (const std::string command = commandFor(block, line); !command.empty()) {
                    here.expect(0, std::regex_replace(command, bakeOfExample, "$& " + exampleFlags));
                    ++commands;
                }
            }
        }
    }
    return {scenes, commands};
}

} // namespace rv::test
