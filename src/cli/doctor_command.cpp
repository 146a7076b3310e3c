#include "bench.hpp"
#include "commands.hpp"
#include "fsshare/views/doctor_view.hpp"
#include "output.hpp"

namespace fsshare::cli {

Status execute(const DoctorCommand& command) {
    const File directory = open_target(command.directory, "give a directory on the file system to look at");
    Diagnosis diagnosis{.host = describe_host(directory), .storage = {}, .machine = check_machine()};
    diagnosis.storage = check_storage(directory, diagnosis.host, Seconds(0.5));
    for (Check& check : check_abilities(directory)) diagnosis.storage.push_back(std::move(check));
    show_plain(diagnosis, command.format);
    return Status::done;
}

}  // namespace fsshare::cli
