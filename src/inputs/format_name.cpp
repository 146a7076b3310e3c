#include "format_name.hpp"

#include <istream>

#include <fmt/format.h>

#include "fsshare/base/json.hpp"

namespace fsshare {
namespace {

/// Stops the parser at the member, which is the first unless a tool has sorted the keys.
class FormatFinder final : public Json::json_sax_t {
public:
    FormatFinder(const Input& input, Bytes most_copied) : input_(input), most_copied_(most_copied) {}

    std::string format;

    bool key(std::string& name) override {
        at_format_ = depth_ == 1 && name == "format";
        return true;
    }
    bool string(std::string& text) override {
        if (at_format_) format = text;
        return !at_format_ && may_go_on();
    }

    bool start_object(std::size_t /*size*/) override {
        check_depth(++depth_);
        return !at_format_ && may_go_on();
    }
    bool start_array(std::size_t /*size*/) override { return depth_ > 0 && start_object(0); }
    bool end_object() override { return --depth_ > 0; }
    bool end_array() override { return end_object(); }
    bool parse_error(std::size_t /*place*/, const std::string& /*token*/,
                     const Json::exception& error) override {
        throw InputError(fmt::format("it is cut short, or not valid JSON ({})", cause_of(error)));
    }

    bool null() override { return may_go_on(); }
    bool boolean(bool /*value*/) override { return may_go_on(); }
    bool number_integer(std::int64_t /*value*/) override { return may_go_on(); }
    bool number_unsigned(std::uint64_t /*value*/) override { return may_go_on(); }
    bool number_float(double /*value*/, const std::string& /*text*/) override { return may_go_on(); }
    bool binary(Json::binary_t& /*value*/) override { return may_go_on(); }

private:
    [[nodiscard]] bool may_go_on() const { return input_.copied() <= most_copied_; }

    const Input& input_;
    Bytes most_copied_;
    int depth_ = 0;
    bool at_format_ = false;
};

}  // namespace

std::string read_format_name(Input& input, Bytes most_copied) {
    InputBuffer buffer(input);
    std::istream stream(&buffer);
    FormatFinder finder(input, most_copied);
    Json::sax_parse(stream, &finder, Json::input_format_t::json, false);
    return finder.format;
}

}  // namespace fsshare
