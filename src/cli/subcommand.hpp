#pragma once

#include <CLI/CLI.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "commands.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/report/details.hpp"

namespace fsshare::cli {

enum class Formats : bool { all, text_and_json };

[[nodiscard]] std::vector<std::string> names_of(Formats formats);
/// Throws InputError.
[[nodiscard]] Format parse_format(const std::string& written, const std::vector<std::string>& choices);

/// The arguments in the order that CLI11 wants. It would split a path like `[a,b]` into a list, so such a
/// word gets a NUL, which `unguarded` takes off again.
[[nodiscard]] std::vector<std::string> guarded(std::span<const char* const> arguments);
[[nodiscard]] std::string unguarded(std::string word);

/// Declares one subcommand, which fills in its options and becomes `chosen` when it is named.
template <typename Options>
class Subcommand {
public:
    Subcommand(CLI::App& parent, Command& chosen, const std::string& name, const std::string& help,
               Formats formats = Formats::all)
        : app_(parent.add_subcommand(name, help)) {
        app_->callback([&chosen, options = options_] { chosen = [options] { return execute(*options); }; });
        app_->add_option_function<std::string>(
                "--format",
                [options = options_, formats](const std::string& word) {
                    options->format = parse_format(word, names_of(formats));
                },
                listed(names_of(formats), "or") + " (default: text)")
            ->type_name("FORMAT");
    }

    template <typename Member, typename Owner>
    CLI::Option* option(const std::string& name, Member Owner::* member, const std::string& value,
                        const std::string& help) {
        CLI::Option* added = nullptr;
        if constexpr (std::is_same_v<Member, std::optional<std::string>>) {
            const auto store = [options = options_, member](const std::string& text) {
                (*options).*member = text;
            };
            added = app_->add_option_function<std::string>(name, store, help);
        } else {
            added = app_->add_option(name, (*options_).*member, help);
        }
        return added->type_name(value)->transform(unguarded);
    }

    [[nodiscard]] Options& options() const { return *options_; }

    template <typename Owner>
    void flag(const std::string& name, bool Owner::* member, const std::string& help) {
        flag(name, (*options_).*member, help);
    }

    void flag(const std::string& name, bool& value, const std::string& help) {
        app_->add_flag(name, value, help);
    }

private:
    std::shared_ptr<Options> options_ = std::make_shared<Options>();
    CLI::App* app_;
};

template <typename Options>
void declare_details(Subcommand<Options>& command) {
    ReportDetails& details = command.options().details;
    command.flag("--details", details.all,
                 "After the answer, show both arms' figures, strips and every warning");
    command.flag("--latency", details.latency, "Show every arm's percentiles of latency");
    command.flag("--spread", details.spread, "Show every arm's mean, deviation and coefficient of variation");
}

/// Returns the option for the scenario, which a command may require.
template <typename Options>
CLI::Option* declare_scenario(Subcommand<Options>& command) {
    CLI::Option* scenario = command.option("SCENARIO", &Options::scenario, "",
                                           "A TOML file, or a name that `fsshare scenarios` lists");
    command
        .option("--set", &Options::overrides, "KEY=VALUE",
                "Replace a run or workload key; commas make a list")
        ->allow_extra_args(false);
    return scenario;
}

// Each is in the file of its command.
void declare_run(CLI::App& app, Command& chosen);
void declare_how_many(CLI::App& app, Command& chosen);
void declare_together(CLI::App& app, Command& chosen);
void declare_layout(CLI::App& app, Command& chosen);
void declare_mend(CLI::App& app, Command& chosen);
void declare_compare(CLI::App& app, Command& chosen);
void declare_report(CLI::App& app, Command& chosen);
void declare_advise(CLI::App& app, Command& chosen);
void declare_doctor(CLI::App& app, Command& chosen);
void declare_scenarios(CLI::App& app, Command& chosen);
void declare_export(CLI::App& app, Command& chosen);
void declare_pages(CLI::App& app, Command& chosen);
void declare_watch(CLI::App& app, Command& chosen, const std::vector<std::string>& command);

constexpr const char* watch_usage =
    "watch needs a directory, then -- and a command: fsshare watch DIR -- COMMAND...";

}  // namespace fsshare::cli
