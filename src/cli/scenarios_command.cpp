#include "fsshare/inputs/catalogue.hpp"
#include "output.hpp"
#include "subcommand.hpp"

namespace fsshare::cli {
namespace {

struct ScenariosCommand {
    std::optional<std::string> name;
    Format format = Format::text;
};

Status execute(const ScenariosCommand& options) {
    const Catalogue catalogue = catalogue_of(options.name);

    if (options.name && options.format == Format::text) {
        print(catalogue.entries.front().toml);
    } else {
        show_plain(catalogue, options.format);
    }
    return Status::done;
}

}  // namespace

void declare_scenarios(CLI::App& app, Command& chosen) {
    Subcommand<ScenariosCommand> scenarios(
        app, chosen, "scenarios", "List the shipped scenarios, or print one", Formats::text_and_json);
    scenarios.option("NAME", &ScenariosCommand::name, "", "The scenario to print, as a start for your own");
}

}  // namespace fsshare::cli
