#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace fsshare::cli {

enum class Status : std::uint8_t { done = 0, failed = 1, wrong_input = 2 };
enum class Format : std::uint8_t { text, json };

struct RunOptions {
    std::string scenario;
    std::string directory = ".";
    std::vector<std::string> overrides;
    std::optional<std::string> label;
    std::optional<std::string> out;
    bool keep = false;
    bool dry_run = false;
    Format format = Format::text;
};

struct ReportOptions {
    std::string path;
    Format format = Format::text;
};

struct ScenariosOptions {
    std::optional<std::string> name;
    Format format = Format::text;
};

Status execute(const RunOptions& options);
Status execute(const ReportOptions& options);
Status execute(const ScenariosOptions& options);

/// The command that the arguments ask for, ready to be called. Throws InputError.
[[nodiscard]] std::function<Status()> parse_arguments(int count, const char* const* arguments);

}  // namespace fsshare::cli
