#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>
#include "fsshare/views/report_details.hpp"

namespace fsshare::cli {

/// `watch` also passes on any status of its command.
enum class Status : std::uint8_t { done = 0, failed = 1, wrong_input = 2, above_limit = 3 };
enum class Format : std::uint8_t { text, json, csv, markdown, html };

struct RunCommand {
    std::string scenario;
    std::vector<std::string> directories;
    std::vector<std::string> overrides;
    std::vector<std::string> labels;
    std::optional<std::string> out;
    bool append = false;
    bool keep = false;
    bool dry_run = false;
    ReportDetails details;
    Format format = Format::text;
};

/// How to show a layout, as it was written.
struct ViewFlags {
    std::optional<std::string> top;
    std::optional<std::string> seek;
    std::optional<std::string> speed;
    bool extents = false;
    bool map = false;
    Format format = Format::text;
};

struct ReportCommand : ViewFlags {
    std::string path;
    ReportDetails details;
};

struct ScanCommand : ViewFlags {
    std::vector<std::string> paths;
    bool image = false;
    std::optional<std::string> partition;
    bool sync = false;
    bool no_free_space = false;
    std::optional<std::string> out;
    std::optional<std::string> fail_above;
};

struct CompareCommand : ViewFlags {
    std::vector<std::string> paths;
    std::optional<std::string> fail_above;
};

constexpr const char* watch_usage =
    "watch needs a directory, then -- and a command: fsshare watch DIR -- COMMAND...";

struct WatchCommand : ViewFlags {
    std::string directory;
    std::vector<std::string> command;
    std::optional<std::string> fail_above;
};

struct ExportCommand {
    std::string scenario;
    std::string out;
    std::vector<std::string> overrides;
    Format format = Format::text;
};

struct AdviseCommand {
    std::string directory = ".";
    std::vector<std::string> overrides;
    Format format = Format::text;
};

struct PagesCommand {
    std::string size;
    std::string level = "2";
    std::string pages = "default";
    bool penalty = false;
    Format format = Format::text;
};

struct DoctorCommand {
    std::string directory = ".";
    Format format = Format::text;
};

struct ScenariosCommand {
    std::optional<std::string> name;
    Format format = Format::text;
};

Status execute(const RunCommand& options);
Status execute(const ReportCommand& command);
Status execute(const ScanCommand& command);
Status execute(const CompareCommand& command);
Status execute(const WatchCommand& command);
Status execute(const ExportCommand& command);
Status execute(const ScenariosCommand& options);
Status execute(const AdviseCommand& command);
Status execute(const PagesCommand& command);
Status execute(const DoctorCommand& command);

/// The argument that makes this program run one execution for its parent.
constexpr const char* worker_command = "--worker";
Status serve_as_worker();

/// The command that the arguments ask for, ready to be called. Throws InputError.
[[nodiscard]] std::function<Status()> parse_arguments(int count, const char* const* arguments);

}  // namespace fsshare::cli
