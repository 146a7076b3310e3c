#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>

namespace fsshare {

/// The call or its input is wrong, and nothing was started: exit status 2.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The kernel refused something: exit status 1.
class SystemError : public std::runtime_error {
public:
    SystemError(int number, const std::string& context);

    [[nodiscard]] int number() const { return number_; }

private:
    int number_;
};

/// Whether this errno says that the disk or a quota is full.
[[nodiscard]] bool is_out_of_space(int number);

/// The text of an errno value.
[[nodiscard]] std::string error_text(int number);

/// Runs a step that comes before any work, where a refusal by the kernel means that the input is wrong.
template <typename Step>
auto blaming_input(const Step& step, const std::string& advice = {}) {
    try {
        return step();
    } catch (const SystemError& error) {
        throw InputError(advice.empty() ? error.what() : error.what() + ("; " + advice));
    }
}

}  // namespace fsshare
