#include "fsshare/layout/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <new>

#include "fsshare/base/error.hpp"
#include "fsshare/base/json.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/host/host_json.hpp"
#include "fsshare/os/input.hpp"

namespace fsshare {
namespace {

// No file system is larger, and sums of such sizes cannot wrap.
constexpr Bytes max_offset{std::uint64_t{1} << 63U};
// As many as Linux mounts. There are fewer warnings.
constexpr std::uint64_t most_volumes = 100'000;

std::vector<JsonShape> members_named(std::initializer_list<std::string_view> names,
                                     std::vector<JsonShape> others = {}) {
    for (const std::string_view name : names) others.push_back({.name = name});
    return others;
}

/// A list that is computed anew, and that is as long as the layout is large.
JsonShape unused_list(std::string_view name, const char* member_of_each, std::vector<JsonShape> lists = {}) {
    const auto check = [name, member_of_each](const Json& item) {
        if (item.contains(member_of_each)) return;
        throw InputError(fmt::format("an entry of its {} has no {}", in_quotes(name), member_of_each));
    };
    return {.name = name, .members = members_named({member_of_each}, std::move(lists)), .take_item = check};
}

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
                  .rotational = optional_member<bool>(json, "rotational"),
                  .available = optional_member<Bytes>(json, "available_bytes"),
                  .space_unit = optional_member<Bytes>(json, "space_unit")};
    for (const Addresses addresses : {Addresses::physical, Addresses::logical}) {
        if (json.at("addresses") == name_of(addresses)) volume.addresses = addresses;
    }
    // Earlier snapshots tell less.
    const Family family = volume.kind().family;
    if (json.value("can_defragment", family == Family::xfs || family == Family::btrfs)) {
        volume.hindrance = Hindrance::none;
    } else if (family != Family::ext) {
        volume.hindrance = Hindrance::other_file_system;
    }
    volume.hindrance = hindrance_named(json.value("hindrance", "")).value_or(volume.hindrance);
    if (volume.block == Bytes{0} || volume.space_unit == Bytes{0}) throw InputError("a block size is 0");
    if (!json.at("free_space").is_null()) volume.free_space = free_space_of(json.at("free_space"));
    return volume;
}

MeasuredCost measured_of(const Json& json) {
    return {.ratio = optional_member<double>(json, "ratio"),
            .low = optional_member<double>(json, "low"),
            .high = optional_member<double>(json, "high"),
            .verdict = json.at("verdict"),
            .files = json.at("files"),
            .bytes = json.at("bytes"),
            .sampled = json.at("sampled"),
            .rounds = json.at("rounds"),
            .as_they_lie = Seconds(json.at("seconds").get<double>()),
            .as_a_copy = Seconds(json.at("copy_seconds").get<double>()),
            .flags = json.at("flags"),
            .disk_cache = json.value("disk_cache", DiskCache()),
            .speed_changes = json.value("speed_changes", std::vector<SpeedChange>())};
}

/// Takes the items of every list out of the document as they are parsed, so that it never holds many.
class SnapshotReader {
public:
    Snapshot read(Input& input) {
        layout_.arenas.emplace_back();
        InputBuffer buffer(input);
        const Json json = read_json(buffer, shape());
        check_format(json, layout_format, layout_version);
        for (const char* list : {"files", "roots", "volumes", "skipped", "warnings"}) {
            if (!json.at(list).is_array())
                throw InputError(fmt::format("its {} is not a list", in_quotes(list)));
        }

        json.at("source").get_to(layout_.source);
        layout_.knows_the_tree = json.value("knows_the_tree", false);
        layout_.has_exclusions = json.value("has_exclusions", false);
        layout_.has_mount_point = json.value("has_mount_point", false);
        if (json.contains("measured") && !json.at("measured").is_null())
            layout_.measured = measured_of(json.at("measured"));
        const auto is_nowhere = [this](const FileLayout& file) {
            return file.volume >= layout_.volumes.size();
        };
        if (std::ranges::any_of(layout_.files, is_nowhere) ||
            std::ranges::any_of(layout_.surroundings, is_nowhere)) {
            throw InputError("a file is on a volume that is not listed");
        }
        if (!std::ranges::is_sorted(layout_.files, {}, &FileLayout::path)) sort_by_path(layout_.files);
        std::ranges::sort(layout_.skipped, {}, &Skipped::path);
        std::ranges::sort(layout_.hint_changes, {}, &HintChange::path);

        LayoutOptions options{.model = {.seek = Seconds(json.at("model").at("seek_seconds").get<double>()),
                                        .per_second = json.at("model").at("bytes_per_second")},
                              .top = json.at("shown").at("top"),
                              .extents = json.at("shown").at("extents"),
                              .map = json.at("shown").at("map"),
                              .depth = optional_member<std::uint64_t>(json.at("shown"), "depth")};
        options.seek_was_given =
            json.at("shown").value("seek_was_given", options.model.seek != DiskModel{}.seek);
        if (options.model.per_second == Bytes{0} || options.model.seek < Seconds{}) {
            throw InputError("its model is impossible");
        }
        return {.layout = std::move(layout_), .options = options};
    }

private:
    JsonShape shape() {
        const auto list = [this](std::string_view name, void (SnapshotReader::*add)(const Json&),
                                 std::vector<JsonShape> members) {
            return JsonShape{
                .name = name, .members = std::move(members), .take_item = std::bind_front(add, this)};
        };
        const auto in_head = [this](const char* name) {
            return JsonShape{.name = name, .see = std::bind_front(&SnapshotReader::add_to_head, this, name)};
        };
        const JsonShape extents = list("extents", &SnapshotReader::add_extent,
                                       members_named({"logical", "physical", "length", "flags"}));
        const JsonShape neighbours = unused_list("neighbours", "path");
        const std::vector<JsonShape> of_a_file =
            members_named({"path", "path_base64", "size", "volume", "listed", "by_inode", "hard_linked",
                           "immovable", "locked", "no_cow", "encrypted", "read_only"},
                          {extents, neighbours});
        const std::vector<JsonShape> parts{
            in_head("format"),
            in_head("version"),
            list("files", &SnapshotReader::add_file, of_a_file),
            list("surroundings", &SnapshotReader::add_surrounding, of_a_file),
            list("roots", &SnapshotReader::add_root, members_named({"path", "path_base64"})),
            list("exclusions", &SnapshotReader::add_exclusion, members_named({"pattern", "pattern_base64"})),
            list("boundaries", &SnapshotReader::add_boundary, members_named({"path", "path_base64"})),
            list("encrypted_directories", &SnapshotReader::add_encrypted_directory,
                 members_named({"path", "path_base64"})),
            list("hint_changes", &SnapshotReader::add_hint_change,
                 members_named({"path", "path_base64", "above", "inside"})),
            list("skipped", &SnapshotReader::add_skipped, members_named({"path", "path_base64", "reason"})),
            list("warnings", &SnapshotReader::add_warning, members_named({"code", "message"})),
            list("volumes", &SnapshotReader::add_volume,
                 members_named({"name", "name_base64", "type", "block_size", "addresses", "rotational",
                                "free_space", "can_defragment", "hindrance", "available_bytes",
                                "space_unit"})),
            unused_list("worst", "path", {neighbours}),
            unused_list("directories", "path"),
            unused_list("remedies", "path"),
            unused_list("maps", "volume")};
        return {.members = members_named({"source", "model", "shown", "measured", "knows_the_tree",
                                          "has_exclusions", "has_mount_point"},
                                         parts)};
    }

    /// A newer or foreign document should be refused as that, not for the shape of its files.
    void add_to_head(const char* name, const Json& value) {
        if (value.is_structured()) throw InputError(fmt::format("its {} is not a single value", name));
        head_[name] = value;
        if (head_.size() == 2) check_format(head_, layout_format, layout_version);
    }

    void add_root(const Json& json) { layout_.roots.push_back(exact_member(json, "path")); }
    void add_exclusion(const Json& json) { layout_.exclusions.push_back(exact_member(json, "pattern")); }
    void add_boundary(const Json& json) { layout_.boundaries.push_back(exact_member(json, "path")); }

    void add_encrypted_directory(const Json& json) {
        layout_.encrypted_directories.push_back(exact_member(json, "path"));
    }

    void add_hint_change(const Json& json) {
        const HintChange change{.path = exact_member(json, "path"),
                                .above = optional_member<Bytes>(json, "above"),
                                .inside = optional_member<Bytes>(json, "inside")};
        if (change.above == Bytes{0} || change.inside == Bytes{0})
            throw InputError("an extent size hint is 0");
        layout_.hint_changes.push_back(change);
    }

    void add_skipped(const Json& json) {
        layout_.skipped.push_back({exact_member(json, "path"), json.at("reason")});
    }

    void add_warning(const Json& json) {
        layout_.warnings.push_back(json.get<Note>());
        check_count(layout_.warnings.size(), most_volumes, "warnings");
    }

    void add_volume(const Json& json) {
        layout_.volumes.push_back(volume_of(json));
        check_count(layout_.volumes.size(), most_volumes, "volumes");
    }

    void add_extent(const Json& json) {
        const Extent extent = extent_of(json);
        if (!extents_.empty() && extent.logical < extents_.back().logical_end()) {
            throw InputError("a file's extents overlap");
        }
        extents_.push_back(extent);
    }

    void add_file(const Json& json) { layout_.files.push_back(file_of(json)); }
    void add_surrounding(const Json& json) { layout_.surroundings.push_back(file_of(json)); }

    FileLayout file_of(const Json& json) {
        if (!json.contains("extents"))
            throw InputError("it lists no extents; store one with `fsshare layout --out`");
        Arena& arena = layout_.arenas.front();
        FileLayout file{
            .path = arena.keep(exact_member(json, "path")),
            .extents = arena.keep(extents_),
            .size = json.at("size"),
            .volume = optional_member<std::uint32_t>(json, "volume").value_or(0),
            .mapped = !json.at("extents").is_null(),
            .position = {.listed = json.value("listed", 0U), .by_inode = json.value("by_inode", 0U)}};
        for (const auto& [trait, name] : trait_names) {
            if (json.value(name, false)) file.traits |= trait;
        }
        extents_.clear();
        return file;
    }

    Layout layout_;
    Json head_ = Json::object();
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
    } catch (const std::bad_alloc&) {
        cause = "it lists more than fits in the memory that this process may use";
    }
    throw InputError(fmt::format("cannot read {} as a layout snapshot: {}", input.name(), cause));
}

}  // namespace fsshare
