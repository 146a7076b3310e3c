#include "fsshare/doctor/output.hpp"
#include "fsshare/storage/place.hpp"
#include "output.hpp"
#include "subcommand.hpp"

namespace fsshare::cli {
namespace {

struct DoctorCommand {
    std::string directory = ".";
    Format format = Format::text;
};

Status execute(const DoctorCommand& command) {
    show_plain(diagnose(open_target(command.directory, "give a directory on the file system to look at")),
               command.format);
    return Status::done;
}

}  // namespace

void declare_doctor(CLI::App& app, Command& chosen) {
    Subcommand<DoctorCommand> doctor(app, chosen, "doctor",
                                     "Look for what would disturb a measurement; changes nothing",
                                     Formats::text_and_json);
    doctor.option("DIR", &DoctorCommand::directory, "",
                  "Where the test files would go (default: the working directory)");
}

}  // namespace fsshare::cli
