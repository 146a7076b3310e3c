#include "fsshare/base/json_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <numeric>

#include "fsshare/base/json.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare {
namespace {

// Copying or printing a value recurses.
constexpr std::size_t max_nesting = 64;
// A member is looked for among all of its object.
constexpr std::size_t max_members = 1000;
// The parser holds all text since the start of the last string or number, and may quote it in an error.
constexpr Bytes longest_stretch = 8_MiB;

/// Hands text to the parser, and counts it.
class MeteredText {
public:
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = char;

    MeteredText(std::streambuf& text, std::uint64_t& stretch) : text_(&text), stretch_(&stretch) {}

    char operator*() const { return std::streambuf::traits_type::to_char_type(text_->sgetc()); }

    MeteredText& operator++() {
        text_->sbumpc();
        if (++*stretch_ > longest_stretch.count) {
            throw LimitError(
                fmt::format("it has a string, or a stretch without strings and numbers, past the limit of {}",
                            exact_size(longest_stretch)));
        }
        return *this;
    }

    /// It is only ever compared with the end.
    bool operator==(const MeteredText& /*end*/) const {
        return text_->sgetc() == std::streambuf::traits_type::eof();
    }

private:
    std::streambuf* text_;
    std::uint64_t* stretch_;
};

/// Builds the wanted parts of a document from the parser's events.
class JsonBuilder {
public:
    enum class Purpose : bool { whole_document, first_member };

    JsonBuilder(const JsonShape& shape, const JsonLimits& limits, Purpose purpose,
                std::function<bool()> may_go_on = {})
        : limits_(limits), purpose_(purpose), may_go_on_(std::move(may_go_on)), next_(&shape) {}

    Json read(std::streambuf& text) {
        const MeteredText metered(text, stretch_);
        Json::sax_parse(metered, metered, this, Json::input_format_t::json,
                        purpose_ == Purpose::whole_document);
        return std::move(result_);
    }

    bool null() { return scalar(nullptr); }
    bool boolean(bool value) { return scalar(value); }
    bool number_integer(std::int64_t value) { return number(value); }
    bool number_unsigned(std::uint64_t value) { return number(value); }
    bool number_float(double value, const std::string& /*text*/) { return number(value); }
    bool binary(Json::binary_t& /*value*/) { return null(); }

    bool string(const std::string& text) {
        stretch_ = 0;
        count(held_.strings, limits_.strings, "strings");
        return scalar(text);
    }

    bool key(const std::string& name) {
        stretch_ = 0;
        Open& object = open_.back();
        if (++object.size > max_members) {
            throw InputError(fmt::format("it has an object past the limit of {} members", max_members));
        }
        next_ = member_of(object.shape, name);
        count(held_.members, limits_.members, "members");
        if (next_ != nullptr) object.names.push_back(name);
        return true;
    }

    bool start_object(std::size_t /*size*/) {
        count(held_.objects, limits_.objects, "objects");
        return start(false);
    }

    bool start_array(std::size_t /*size*/) {
        count(held_.lists, limits_.lists, "lists");
        return start(true);
    }

    bool end_object() {
        Open object = close();
        return add(object.shape, object.shape != nullptr ? object_of(object) : Json());
    }

    bool end_array() {
        Open list = close();
        return add(list.shape, list.shape != nullptr ? Json(std::move(list.values)) : Json());
    }

    template <typename Error>
    bool parse_error(std::size_t /*place*/, const std::string& /*token*/, const Error& error) {
        throw error;
    }

private:
    struct Counts {
        std::uint64_t values = 0;
        std::uint64_t lists = 0;
        std::uint64_t members = 0;
        std::uint64_t strings = 0;
        std::uint64_t objects = 0;
    };

    /// A list or an object that has not ended yet. The library's own objects copy all that they hold
    /// whenever they grow.
    struct Open {
        /// Null if it is discarded.
        const JsonShape* shape;
        bool is_list;
        bool streamed;
        Counts at_start;
        std::size_t size = 0;
        std::vector<std::string> names = {};
        Json::array_t values = {};
    };

    const JsonShape* member_of(const JsonShape* shape, std::string_view name) const {
        if (shape == nullptr) return nullptr;
        if (shape->members.empty()) return &whole_;
        const auto member = std::ranges::find(shape->members, name, &JsonShape::name);
        return member != shape->members.end() ? &*member : nullptr;
    }

    [[nodiscard]] bool is_passed_over() const {
        return purpose_ == Purpose::first_member && next_ == nullptr;
    }

    void count(std::uint64_t& held, std::uint64_t limit, std::string_view what) {
        if (!is_passed_over()) check_count(++held, limit, what);
    }

    template <typename Number>
    bool number(Number value) {
        stretch_ = 0;
        return scalar(value);
    }

    template <typename Scalar>
    bool scalar(const Scalar& value) {
        count(held_.values, limits_.values, "values");
        return add(next_, next_ != nullptr ? Json(value) : Json());
    }

    bool start(bool is_list) {
        count(held_.values, limits_.values, "values");
        if (open_.size() == max_nesting) {
            throw InputError(fmt::format("it nests deeper than the limit of {} levels", max_nesting));
        }
        const bool is_member = !open_.empty() && !open_.back().is_list;
        open_.push_back({.shape = next_,
                         .is_list = is_list,
                         .streamed = is_list && is_member && next_ != nullptr && next_->take_item,
                         .at_start = held_});
        return true;
    }

    Open close() {
        Open last = std::move(open_.back());
        open_.pop_back();
        return last;
    }

    /// Of members with one name, the last counts.
    Json object_of(Open& object) {
        const std::vector<std::string>& names = object.names;
        by_name_.resize(names.size());
        std::iota(by_name_.begin(), by_name_.end(), std::size_t{0});
        std::ranges::sort(by_name_, {},
                          [&names](std::size_t at) { return std::pair(std::string_view(names[at]), at); });
        for (std::size_t at = 1; at < by_name_.size(); ++at) {
            if (names[by_name_[at - 1]] == names[by_name_[at]]) {
                object.values[by_name_[at - 1]] = Json(Json::value_t::discarded);
            }
        }
        Json::object_t members;
        members.reserve(names.size());
        for (std::size_t at = 0; at < names.size(); ++at) {
            if (object.values[at].is_discarded()) continue;
            members.emplace_back(std::move(object.names[at]), std::move(object.values[at]));
        }
        return Json(std::move(members));  // NOLINT(modernize-return-braced-init-list): braces make a list
    }

    /// False if nothing more is wanted.
    bool add(const JsonShape* shape, Json value) {
        next_ = shape;
        if (open_.empty() || (purpose_ == Purpose::first_member && open_.size() == 1 &&
                              !open_.back().is_list && shape != nullptr)) {
            const bool is_wanted = purpose_ == Purpose::whole_document || !open_.empty();
            if (is_wanted) result_ = std::move(value);
            return purpose_ == Purpose::whole_document;
        }
        if (may_go_on_ && !may_go_on_()) return false;
        Open& parent = open_.back();
        if (shape != nullptr && parent.streamed) {
            shape->take_item(value);
            held_ = parent.at_start;
            return true;
        }
        if (parent.is_list && !is_passed_over()) {
            check_count(++parent.size, limits_.items_in_list, "items in one list");
        }
        if (shape == nullptr) return true;
        if (!parent.is_list && shape->see) shape->see(value);
        parent.values.push_back(std::move(value));
        return true;
    }

    JsonLimits limits_;
    Purpose purpose_;
    std::function<bool()> may_go_on_;
    JsonShape whole_;
    /// Of the value that comes next.
    const JsonShape* next_;
    std::vector<Open> open_;
    std::vector<std::size_t> by_name_;
    Counts held_;
    std::uint64_t stretch_ = 0;
    Json result_;
};

}  // namespace

Json read_json(std::streambuf& text, const JsonShape& shape, const JsonLimits& limits) {
    return JsonBuilder(shape, limits, JsonBuilder::Purpose::whole_document).read(text);
}

Json find_json_member(std::streambuf& text, std::string_view name, const std::function<bool()>& may_go_on) {
    const JsonShape shape{.members = {{.name = name}}};
    return JsonBuilder(shape, {}, JsonBuilder::Purpose::first_member, may_go_on).read(text);
}

void check_count(std::uint64_t count, std::uint64_t limit, std::string_view what) {
    if (count > limit) throw LimitError(fmt::format("it is past the limit of {} {}", limit, what));
}

}  // namespace fsshare
