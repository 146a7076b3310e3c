#include "fsshare/doctor/doctor.hpp"

#include <utility>

namespace fsshare {

Diagnosis diagnose(const File& directory) {
    Diagnosis diagnosis{.host = describe_host(directory), .storage = {}, .machine = check_machine()};
    diagnosis.storage = check_storage(directory, diagnosis.host, Seconds(0.5));
    for (Check& check : check_abilities(directory)) diagnosis.storage.push_back(std::move(check));
    return diagnosis;
}

}  // namespace fsshare
