#include "fsshare/layout/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <istream>

#include <map>
#include "fsshare/base/error.hpp"
#include "fsshare/base/json.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/os/input.hpp"

namespace fsshare {
namespace {

// No file system is larger, and sums of such sizes cannot wrap.
constexpr Bytes max_offset{std::uint64_t{1} << 63U};

Extent extent_of(const Json& json) {
    Extent extent{.logical = json.at("logical"),
                  .physical = optional_member<Bytes>(json, "physical").value_or(Bytes{0}),
                  .length = json.at("length")};
    for (const Json& flag : json.at("flags")) {
        const auto* const known =
            std::ranges::find(flag_names, flag.get_ref<const std::string&>(), &FlagName::name);
        if (known != flag_names.end()) extent.flags |= known->flag;
    }
    if (extent.logical_end() > max_offset || extent.physical_end() > max_offset) {
        throw InputError("an extent is impossibly large");
    }
    return extent;
}

FreeSpace free_space_of(const Json& json) {
    FreeSpace free{
        .bytes = json.at("bytes"), .runs = json.at("runs"), .largest = json.at("largest"), .histogram = {}};
    for (const Json& bucket : json.at("histogram")) {
        free.histogram.bucket_for(bucket.at("from")) = {.count = bucket.at("count"),
                                                        .bytes = bucket.at("bytes")};
    }
    return free;
}

Volume volume_of(const Json& json) {
    Volume volume{.name = exact_member(json, "name"),
                  .type = json.at("type"),
                  .block = json.at("block_size"),
                  .addresses = Addresses::per_file,
                  .rotational = optional_member<bool>(json, "rotational")};
    for (const Addresses addresses : {Addresses::physical, Addresses::logical}) {
        if (json.at("addresses") == name_of(addresses)) volume.addresses = addresses;
    }
    if (volume.block == Bytes{0}) throw InputError("a block size is 0");
    if (!json.at("free_space").is_null()) volume.free_space = free_space_of(json.at("free_space"));
    return volume;
}

/// Takes files and their extents out of the document as they are parsed, so that it never holds many.
class SnapshotReader {
public:
    Snapshot read(Input& input) {
        layout_.arenas.emplace_back();
        InputBuffer buffer(input);
        std::istream stream(&buffer);
        const Json json = Json::parse(stream, [this](int depth, Json::parse_event_t event, Json& parsed) {
            return keep(depth, event, parsed);
        });
        check_format(json, layout_format, layout_version);
        if (!json.at("files").is_array()) throw InputError("its files are not a list");

        json.at("source").get_to(layout_.source);
        json.at("warnings").get_to(layout_.warnings);
        for (const Json& root : json.at("roots")) layout_.roots.push_back(exact_member(root, "path"));
        for (const Json& volume : json.at("volumes")) layout_.volumes.push_back(volume_of(volume));
        for (const Json& skipped : json.at("skipped")) {
            layout_.skipped.push_back({exact_member(skipped, "path"), skipped.at("reason")});
        }
        if (std::ranges::any_of(layout_.files, [this](const FileLayout& file) {
                return file.volume >= layout_.volumes.size();
            })) {
            throw InputError("a file is on a volume that is not listed");
        }
        if (!std::ranges::is_sorted(layout_.files, {}, &FileLayout::path)) sort_by_path(layout_.files);
        std::ranges::sort(layout_.skipped, {}, &Skipped::path);

        const LayoutOptions options{
            .model = {.seek = Seconds(json.at("model").at("seek_seconds").get<double>()),
                      .per_second = json.at("model").at("bytes_per_second")},
            .top = json.at("shown").at("top"),
            .extents = json.at("shown").at("extents"),
            .map = json.at("shown").at("map")};
        if (options.model.per_second == Bytes{0} || options.model.seek < Seconds{}) {
            throw InputError("its model is impossible");
        }
        return {.layout = std::move(layout_), .options = options};
    }

private:
    bool keep(int depth, Json::parse_event_t event, Json& parsed) {
        check_depth(depth);
        if (event == Json::parse_event_t::object_start) members_[depth + 1] = 0;
        if (event == Json::parse_event_t::key) check_members(++members_[depth]);
        if (event == Json::parse_event_t::key && depth == 1) section_ = parsed;
        if (event == Json::parse_event_t::key && depth == 3) member_ = parsed;
        // A newer or foreign document should be refused as that, not for the shape of its files.
        if (event == Json::parse_event_t::value && depth == 1) {
            head_[section_] = parsed;
            if (head_.contains("format") && head_.contains("version")) {
                check_format(head_, layout_format, layout_version);
            }
        }
        if (event != Json::parse_event_t::object_end) return true;
        if (section_ == "files" && depth == 4 && member_ == "extents") {
            add_extent(extent_of(parsed));
            return false;
        }
        if (section_ == "files" && depth == 2) add_file(parsed);
        return depth != 2 || (section_ != "files" && section_ != "directories");
    }

    void add_extent(const Extent& extent) {
        if (!extents_.empty() && extent.logical < extents_.back().logical_end()) {
            throw InputError("a file's extents overlap");
        }
        extents_.push_back(extent);
    }

    void add_file(const Json& json) {
        if (!json.contains("extents")) {
            throw InputError("it lists no extents; store one with `fsshare layout --out`");
        }
        Arena& arena = layout_.arenas.front();
        layout_.files.push_back({.path = arena.keep(exact_member(json, "path")),
                                 .extents = arena.keep(extents_),
                                 .size = json.at("size"),
                                 .volume = optional_member<std::uint32_t>(json, "volume").value_or(0),
                                 .mapped = !json.at("extents").is_null()});
        extents_.clear();
    }

    Layout layout_;
    Json head_ = Json::object();
    /// Of the object that is open at each depth.
    std::map<int, int> members_;
    std::string section_;
    std::string member_;
    std::vector<Extent> extents_;
};

}  // namespace

const char* name_of(Addresses addresses) {
    if (addresses == Addresses::physical) return "physical";
    return addresses == Addresses::logical ? "logical" : "per_file";
}

Snapshot read_snapshot(Input& input) {
    std::string cause;
    try {
        return SnapshotReader().read(input);
    } catch (const InputError& error) {
        cause = error.what();
    } catch (const Json::parse_error& error) {
        cause = fmt::format("it is cut short, or not valid JSON ({})", cause_of(error));
    } catch (const Json::exception& error) {
        cause = fmt::format("it is damaged ({})", cause_of(error));
    }
    throw InputError(fmt::format("cannot read {} as a layout snapshot: {}", input.name(), cause));
}

}  // namespace fsshare
