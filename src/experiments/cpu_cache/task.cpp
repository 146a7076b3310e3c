#include "task.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <bit>

#include "fsshare/base/error.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/cpu_cache/chains.hpp"
#include "fsshare/experiments/cpu_cache/fft.hpp"
#include "fsshare/experiments/cpu_cache/lzw.hpp"
#include "fsshare/os/file.hpp"

namespace fsshare::cpu_cache {
namespace {

const std::string& task_of(const Workload& workload) {
    return workload.get<std::string>("task");
}

bool is_chain(const Workload& workload) {
    return task_of(workload) == "chase" || task_of(workload) == "jumps";
}

bool is_transform(const Workload& workload) {
    return task_of(workload).starts_with("fft");
}

std::size_t points_of(const Workload& workload) {
    return std::bit_floor(workload.get<Bytes>("working_set").count / sizeof(Complex));
}

unsigned bits_of(const Workload& workload) {
    return static_cast<unsigned>(workload.get<std::int64_t>("dictionary_bits"));
}

class PlacedTask : public Task {
public:
    PlacedTask(const Workload& workload, std::uint64_t colours)
        : memory_(memory_of_task(workload), placement_named(workload.get<std::string>("pages")), colours) {}

    [[nodiscard]] const Memory* memory() const final { return &memory_; }

private:
    Memory memory_;
};

template <typename Chain>
class ChainTask final : public PlacedTask {
public:
    ChainTask(const Workload& workload, std::uint64_t colours, Seed seed)
        : PlacedTask(workload, colours),
          shape_{.slots = workload.get<Bytes>("working_set").count / workload.get<Bytes>("stride").count,
                 .stride = workload.get<Bytes>("stride"),
                 .random = workload.get<std::string>("pattern") == "random"},
          chain_(*memory(), shape_, seed) {}

    void run(std::size_t /*part*/) override { chain_.walk(); }
    [[nodiscard]] double units() const override { return static_cast<double>(shape_.slots); }

private:
    ChainShape shape_;
    Chain chain_;
};

class TransformTask final : public PlacedTask {
public:
    TransformTask(const Workload& workload, std::uint64_t colours)
        : PlacedTask(workload, colours), input_(memory()->as<Complex>(points_of(workload))) {
        const Bytes size{input_.size_bytes()};
        const Bytes output_at = workload.get<bool>("in_place") ? Bytes{0} : size;
        const std::span<Complex> output = memory()->as<Complex>(input_.size(), output_at);
        transform_ =
            task_of(workload) == "fftw"
                ? fftw_transform(input_, output)
                : plain_transform(input_, output, memory()->as<Complex>(input_.size() / 2, output_at + size));
    }

    /// Transforming the last result again and again would overflow.
    void prepare() override {
        for (std::size_t index = 0; index < input_.size(); ++index) {
            input_[index] = {static_cast<double>(index % 7), static_cast<double>(index % 11)};
        }
    }

    void run(std::size_t /*part*/) override { transform_->run(); }

private:
    std::span<Complex> input_;
    std::unique_ptr<Transform> transform_;
};

class LzwTask final : public PlacedTask {
public:
    LzwTask(const Workload& workload, std::uint64_t colours)
        : PlacedTask(workload, colours),
          table_(memory()->as<LzwEncoder::Entry>(LzwEncoder::table_size(bits_of(workload)))),
          codes_(memory()->as<std::uint16_t>(text_length(workload).count, {table_.size_bytes()})),
          text_(memory()->as<char>(codes_.size(), {table_.size_bytes() + codes_.size_bytes()})),
          encoder_(bits_of(workload), table_, codes_) {
        const auto path = workload.known<std::string>("input");
        if (!path) {
            // The same for every arm and round, so that only the caches differ.
            generate_text(text_, Seed(1));
            return;
        }
        if (File::open(*path, O_RDONLY).read_all({text_.size()}).copy(text_.data(), text_.size()) <
            text_.size()) {
            throw SystemError(EIO, *path + " has shrunk");
        }
    }

    void prepare() override { encoder_.begin(); }
    void run(std::size_t part) override {
        encoder_.add(
            std::string_view(text_.data(), text_.size()).substr(part * lzw_part.count, lzw_part.count));
    }
    [[nodiscard]] std::size_t parts() const override { return units_covering({text_.size()}, lzw_part); }

private:
    std::span<LzwEncoder::Entry> table_;
    std::span<std::uint16_t> codes_;
    std::span<char> text_;
    LzwEncoder encoder_;
};

class SystemCallTask final : public Task {
public:
    void run(std::size_t /*part*/) override { ::syscall(SYS_getppid); }
};

class EmptyTask final : public Task {
public:
    void run(std::size_t /*part*/) override {}
};

std::optional<std::string> obstacle_to_chain(const Workload& workload) {
    const Bytes size = workload.get<Bytes>("working_set");
    const Bytes stride = workload.get<Bytes>("stride");
    if (stride % Bytes{8} != Bytes{0}) return "the stride must be a multiple of 8 bytes";
    if (stride * 2 > size) return "the working set must hold at least two strides";
    return task_of(workload) == "jumps" ? obstacle_to_code(size) : std::nullopt;
}

}  // namespace

Fields task_keys(const Workload& workload) {
    std::vector<const char*> names{"task"};
    if (is_chain(workload)) names.insert(names.end(), {"working_set", "pages", "stride", "pattern"});
    if (is_transform(workload)) names.insert(names.end(), {"pages", "in_place"});
    if (task_of(workload) == "lzw") {
        names.insert(names.end(), {"working_set", "pages", "dictionary_bits", "input"});
    }
    Fields keys;
    for (const char* name : names) keys.set(name, workload.at(name));
    if (is_transform(workload)) keys.set("points", static_cast<std::int64_t>(points_of(workload)));
    return keys;
}

Bytes text_length(const Workload& workload) {
    const Bytes most = workload.get<Bytes>("working_set");
    const auto path = workload.known<std::string>("input");
    if (!path) return most;
    struct stat status{};
    if (::stat(path->c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
        ::access(path->c_str(), R_OK) != 0) {
        return Bytes{0};
    }
    return std::min(most, Bytes{static_cast<std::uint64_t>(status.st_size)});
}

std::optional<Note> describe_input(const Workload& workload) {
    const auto path = workload.known<std::string>("input");
    if (!path || task_of(workload) != "lzw") return std::nullopt;
    const Bytes length = text_length(workload);
    const std::string text = File::open(*path, O_RDONLY).read_all(length);
    Seed digest(0);
    for (const char letter : std::string_view(text).substr(0, length.count)) {
        digest = digest / static_cast<unsigned char>(letter);
    }
    return Note{.code = "input"_code,
                .message = fmt::format("LZW compresses the first {} of {}, with the digest {:016x}; "
                                       "working_set is the most that it takes.",
                                       exact_size(length), *path, digest.bits())};
}

Bytes memory_of_task(const Workload& workload) {
    if (is_chain(workload)) return workload.get<Bytes>("working_set");
    if (task_of(workload) == "lzw") {
        return Bytes{sizeof(LzwEncoder::Entry)} * LzwEncoder::table_size(bits_of(workload)) +
               text_length(workload) * 3;
    }
    if (!is_transform(workload)) return Bytes{0};
    const Bytes data = Bytes{sizeof(Complex)} * points_of(workload);
    return data * (workload.get<bool>("in_place") ? 1 : 2) +
           (task_of(workload) == "fft" ? data / 2 : Bytes{0});
}

std::optional<std::string> obstacle_to_code(Bytes size) {
    if (!own_architecture()) return "chains of jumps are generated for x86-64 and arm64 only";
    if (size > largest_jump_chain) return "a chain of jumps has at most " + exact_size(largest_jump_chain);
    try {
        Memory(Bytes{1}).make_executable();
        return std::nullopt;
    } catch (const SystemError& error) {
        return error.what();
    }
}

std::optional<std::string> obstacle_to_task(const Workload& workload, std::uint64_t colours) {
    if (task_of(workload) == "fftw" && !has_fftw()) {
        return "this fsshare was built without FFTW, because of its licence; configure it with "
               "-Dfftw=enabled";
    }
    if (task_of(workload) == "lzw" && text_length(workload) == Bytes{0}) {
        return fmt::format("the input {} is missing, empty or no regular file that can be read",
                           to_text(workload.at("input")));
    }
    if (auto reason = is_chain(workload) ? obstacle_to_chain(workload) : std::nullopt) return reason;
    const Bytes size = memory_of_task(workload);
    return size > Bytes{0} ? obstacle_to(placement_named(workload.get<std::string>("pages")), size, colours)
                           : std::nullopt;
}

std::unique_ptr<Task> make_task(const Workload& workload, std::uint64_t colours, Seed seed) {
    const std::string& task = task_of(workload);
    if (task == "chase") return std::make_unique<ChainTask<PointerChain>>(workload, colours, seed);
    if (task == "jumps") return std::make_unique<ChainTask<JumpChain>>(workload, colours, seed);
    if (is_transform(workload)) return std::make_unique<TransformTask>(workload, colours);
    if (task == "lzw") return std::make_unique<LzwTask>(workload, colours);
    if (task == "syscall") return std::make_unique<SystemCallTask>();
    return std::make_unique<EmptyTask>();
}

}  // namespace fsshare::cpu_cache
