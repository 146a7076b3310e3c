#include "fsshare/base/json.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/host/host_json.hpp"
#include "fsshare/layout/report/output.hpp"
#include "fsshare/render/json_stream.hpp"

namespace fsshare {
namespace {

class LayoutJson {
public:
    LayoutJson(JsonStream& json, const LayoutReport& report)
        : json_(json), report_(report), layout_(report.layout) {}

    void write_document(bool with_extents) {
        json_.text("source", layout_.source);
        json_.objects("roots", layout_.roots, [this](const std::string& root) { json_.path("path", root); });
        write_model();
        json_.object("shown", [this] {
            json_.value("top", report_.options.top);
            json_.value("extents", report_.options.extents);
            json_.value("map", report_.options.map);
            json_.value("seek_was_given", report_.options.seek_was_given);
            json_.value("depth", report_.options.depth);
        });
        write_summary("summary");
        write_notes(report_.warnings, layout_.skipped);
        write_texts("findings", report_.findings);
        write_orders();
        write_measured();
        write_remedies();
        write_histogram("fragment_sizes", report_.histograms.fragments);
        write_histogram("gap_sizes", report_.histograms.gaps);
        write_free_space(layout_.volumes.size() == 1 ? layout_.volumes.front().free_space : std::nullopt);
        json_.objects("volumes", layout_.volumes, [this](const Volume& volume) { write_volume(volume); });
        write_maps();
        json_.objects("worst",
                      std::span(report_.ranking)
                          .first(std::min<std::size_t>(report_.options.top, report_.ranking.size())),
                      [this](std::uint32_t file) { write_file(layout_.files[file]); });
        json_.objects("directories", report_.directories, [this](const DirectoryTotals& directory) {
            json_.path("path", directory.path);
            write_totals(directory.totals);
            write_between(directory.between);
            json_.object("below", [&] {
                write_totals(directory.below);
                write_between(directory.between_below);
            });
        });
        json_.objects("files", layout_.files, [&](const FileLayout& file) {
            write_file(file);
            if (!with_extents) return;
            write_place_in_tree(file);
            write_extents(file);
        });
        if (!with_extents) return;
        json_.value("knows_the_tree", layout_.knows_the_tree);
        json_.value("has_exclusions", layout_.has_exclusions);
        json_.objects("exclusions", layout_.exclusions,
                      [this](const std::string& pattern) { json_.path("pattern", pattern); });
        json_.value("has_mount_point", layout_.has_mount_point);
        const auto write_path = [this](const std::string& path) { json_.path("path", path); };
        json_.objects("boundaries", layout_.boundaries, write_path);
        json_.objects("encrypted_directories", layout_.encrypted_directories, write_path);
        json_.objects("hint_changes", layout_.hint_changes, [this](const HintChange& change) {
            json_.path("path", change.path);
            json_.value("above", change.above);
            json_.value("inside", change.inside);
        });
        json_.objects("surroundings", layout_.surroundings, [this](const FileLayout& file) {
            json_.path("path", file.path);
            json_.value("size", file.size);
            json_.value("volume", std::uint64_t{file.volume});
            write_extents(file);
        });
    }

    void write_model() {
        json_.object("model", [this] {
            json_.value("seek_seconds", report_.options.model.seek);
            json_.value("bytes_per_second", report_.options.model.per_second);
        });
    }

    void write_summary(std::string_view key) {
        json_.object(key, [this] {
            const Totals& totals = report_.totals;
            write_totals(totals);
            json_.value("switches", report_.switches);
            json_.value("backward_gaps", report_.histograms.backward_gaps);
            json_.value("ideal_seconds", totals.fragments() ? std::optional(totals.ideal) : std::nullopt);
            json_.value("unwritten_bytes", totals.space.unwritten);
            json_.value("shared_bytes", totals.space.shared);
            json_.value("unplaced_bytes", totals.space.unplaced);
            json_.value("past_end_bytes", totals.space.past_end);
        });
    }

    void write_notes(const std::vector<Note>& warnings, const std::vector<Skipped>& skipped) {
        json_.objects("warnings", warnings, [this](const Note& warning) {
            json_.text("code", warning.code);
            json_.text("message", warning.message);
        });
        json_.objects("skipped", skipped, [this](const Skipped& entry) {
            json_.path("path", entry.path);
            json_.text("reason", entry.reason);
        });
    }

    void write_maps() {
        if (!report_.options.map) return;
        json_.objects("maps", report_.maps, [this](const VolumeMap& map) {
            json_.value("volume", std::uint64_t{map.volume});
            json_.value("cell_size", map.map.cell);
            json_.objects("rows", map.map.rows, [this](const DiskMap::Row& row) {
                json_.value("start", row.start);
                json_.text("cells", row.cells);
            });
            json_.objects("letters", map.lettered,
                          [this](std::uint32_t file) { json_.path("path", layout_.files[file].path); });
        });
    }

    void write_remedies() {
        json_.objects("remedies", report_.remedies, [this](const FileRemedy& remedy) {
            json_.path("path", layout_.files[remedy.file].path);
            write_mending(remedy.how);
        });
        for (const auto& [key, mending] :
             {std::pair("tree_remedy", &report_.tree_remedy), {"remedy", &report_.remedy}}) {
            if (*mending) {
                json_.object(key, [this, &known = **mending] { write_mending(known); });
            } else {
                json_.null(key);
            }
        }
    }

    void write_neighbours(const FileLayout& file) {
        json_.objects("neighbours", report_.neighbours_of(file), [this](const Neighbour& neighbour) {
            json_.path("path", layout_.file_at(neighbour.other).path);
            json_.value("contacts", neighbour.contacts);
        });
    }

private:
    void write_mending(const Mending& mending) {
        json_.path("command", mending.command);
        json_.text("needs", mending.needs);
        write_texts("cautions", mending.cautions);
    }

    void write_orders() {
        json_.objects("read_orders", read_orders, [this](ReadOrder order) {
            const std::optional<OrderCost>& cost = report_.orders.at(static_cast<std::size_t>(order));
            json_.text("order", name_of(order));
            json_.value("jumps", cost ? std::optional(cost->jumps) : std::nullopt);
            json_.value("score", cost ? cost->score : std::nullopt);
            json_.value("seconds", cost ? std::optional(cost->time) : std::nullopt);
        });
    }

    void write_between(Seconds time) {
        json_.value("between_seconds", report_.orders.front() ? std::optional(time) : std::nullopt);
    }

    void write_measured() {
        if (!layout_.measured) {
            json_.null("measured");
            return;
        }
        json_.object("measured", [this, &measured = *layout_.measured] {
            json_.value("ratio", measured.ratio);
            json_.value("low", measured.low);
            json_.value("high", measured.high);
            json_.text("verdict", measured.verdict);
            json_.value("files", measured.files);
            json_.value("bytes", measured.bytes);
            json_.value("sampled", measured.sampled);
            json_.value("rounds", measured.rounds);
            json_.value("seconds", measured.as_they_lie);
            json_.value("copy_seconds", measured.as_a_copy);
            write_texts("flags", measured.flags);
            json_.verbatim("disk_cache", trimmed(json_line(measured.disk_cache)));
            json_.verbatim("speed_changes", trimmed(json_line(measured.speed_changes)));
        });
    }

    void write_texts(std::string_view key, const std::vector<std::string>& texts) {
        json_.list(key, [&] {
            for (const std::string& text : texts) json_.text({}, text);
        });
    }

    void write_place_in_tree(const FileLayout& file) {
        if (!layout_.knows_the_tree) return;
        json_.value("listed", std::uint64_t{file.position.listed});
        json_.value("by_inode", std::uint64_t{file.position.by_inode});
        for (const auto& [trait, name] : trait_names) {
            if (file.has(trait)) json_.value(name, true);
        }
    }

    void write_totals(const Totals& totals) {
        const bool known = totals.fragments().has_value();
        json_.value("files", totals.files);
        json_.verbatim("size", fmt::to_string(totals.size));
        json_.value("unknown_files", totals.unknown_files);
        json_.value("fragmented_files", totals.fragmented_files);
        json_.value("fragments", totals.fragments());
        json_.value("layout_score", totals.layout_score());
        json_.value("extra_seconds", known ? std::optional(totals.extra) : std::nullopt);
    }

    void write_histogram(std::string_view key, const SizeHistogram& histogram) {
        json_.list(key, [&] {
            for (std::size_t index = 0; index < histogram.buckets.size(); ++index) {
                const SizeHistogram::Bucket& bucket = histogram.buckets.at(index);
                if (bucket.count == 0) continue;
                json_.object({}, [&] {
                    json_.value("from", SizeHistogram::start_of(index));
                    json_.value("count", bucket.count);
                    json_.value("bytes", bucket.bytes);
                });
            }
        });
    }

    void write_free_space(const std::optional<FreeSpace>& known) {
        if (!known) {
            json_.null("free_space");
            return;
        }
        json_.object("free_space", [this, &free = *known] {
            json_.value("bytes", free.bytes);
            json_.value("runs", free.runs);
            json_.value("largest", free.largest);
            write_histogram("histogram", free.histogram);
        });
    }

    void write_volume(const Volume& volume) {
        json_.path("name", volume.name);
        json_.text("type", volume.type);
        json_.value("block_size", volume.block);
        json_.text("addresses", name_of(volume.addresses));
        json_.value("rotational", volume.rotational);
        json_.value("can_defragment", volume.hindrance == Hindrance::none);
        json_.text("hindrance", name_of(volume.hindrance));
        json_.value("available_bytes", volume.available);
        json_.value("space_unit", volume.space_unit);
        write_free_space(volume.free_space);
    }

    void write_file(const FileLayout& file) {
        const FileMeasures measures = report_.measures_of(file);
        json_.path("path", file.path);
        json_.value("size", file.size);
        json_.value("fragments", measures.fragments());
        json_.value("layout_score", measures.layout_score());
        json_.value("extra_seconds", measures.fragments() ? std::optional(measures.extra) : std::nullopt);
        if (layout_.volumes.size() > 1) json_.value("volume", std::uint64_t{file.volume});
        if (measures.unknown != Unknown::no) json_.text("reason", name_of(measures.unknown));
        if (measures.space.past_end > Bytes{0}) json_.value("past_end_bytes", measures.space.past_end);
        if (measures.fragments().value_or(0) > 1) write_neighbours(file);
    }

    void write_extents(const FileLayout& file) {
        if (!file.mapped) {
            json_.null("extents");
            return;
        }
        json_.objects("extents", file.extents, [this](const Extent& extent) {
            json_.value("logical", extent.logical);
            json_.value("physical", extent.has_address() ? std::optional(extent.physical) : std::nullopt);
            json_.value("length", extent.length);
            json_.list("flags", [&] {
                for (const auto& [flag, name] : flag_names) {
                    if (extent.has(flag)) json_.text({}, name);
                }
            });
        });
    }

    JsonStream& json_;
    const LayoutReport& report_;
    const Layout& layout_;
};

}  // namespace

void write_json(const LayoutReport& report, const TextSink& sink, bool as_snapshot) {
    JsonStream json(sink);
    json.object({}, [&] {
        json.text("format", layout_format);
        json.value("version", std::uint64_t{layout_version});
        LayoutJson(json, report).write_document(as_snapshot || report.options.extents);
    });
}

void write_json(const LayoutDiff& diff, const TextSink& sink) {
    JsonStream json(sink);
    LayoutJson after(json, diff.after);
    json.object({}, [&] {
        json.text("format", "fsshare-layout-diff");
        json.value("version", std::uint64_t{1});
        after.write_model();
        LayoutJson(json, diff.before).write_summary("before");
        after.write_summary("after");
        for (const auto& [key, report] :
             {std::pair("seconds_before", &diff.before), {"seconds_after", &diff.after}}) {
            const std::optional<OrderCost>& by_name = report->orders.front();
            json.value(key, by_name ? std::optional(by_name->time) : std::nullopt);
        }
        after.write_notes(diff.warnings(), diff.skipped());
        after.write_maps();
        after.write_remedies();
        json.objects("files", diff.changes, [&](const FileChange& change) {
            const auto size_of = [](const FileLayout* file) {
                return file != nullptr ? std::optional(file->size) : std::nullopt;
            };
            json.path("path", change.path());
            json.text("change", change.name());
            json.value("fragments_before", diff.fragments_before(change));
            json.value("fragments_after", diff.fragments_after(change));
            json.value("size_before", size_of(change.before));
            json.value("size_after", size_of(change.after));
            json.value("added_seconds", diff.added_cost(change));
            if (diff.fragments_after(change).value_or(0) > 1) after.write_neighbours(*change.after);
        });
    });
}

}  // namespace fsshare
