#include "traces.hpp"

#include <algorithm>
#include <regex>

#include "sandbox.hpp"

namespace fsshare::test {

std::string calls_in(const std::string& log_path, const std::string& call, bool with_sizes) {
    const std::regex pattern(call + R"(\(\d+<([^>]*/target/[^>]*)>[^,]*, [^,]*, (\d+), (\d+))");
    const std::string log = read_file(log_path);
    Words files;
    std::string calls;
    for (std::sregex_iterator match(log.begin(), log.end(), pattern), end; match != end; ++match) {
        if (std::ranges::count(files, match->str(1)) == 0) files.push_back(match->str(1));
        calls += static_cast<char>('a' + (std::ranges::find(files, match->str(1)) - files.begin()));
        calls += match->str(3) + (with_sizes ? "+" + match->str(2) : "") + " ";
    }
    return calls;
}

}  // namespace fsshare::test
