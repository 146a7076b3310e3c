#include "fsshare/os/clock.hpp"

#include <array>
#include <ctime>
#include <thread>

#include "fsshare/os/signals.hpp"

namespace fsshare {

void pause_for(Seconds duration) {
    std::this_thread::sleep_for(duration);
    stop_if_asked();
}

std::string timestamp() {
    const std::time_t now = std::time(nullptr);
    std::tm utc{};
    if (::gmtime_r(&now, &utc) == nullptr) return "";
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", &utc)};
}

}  // namespace fsshare
