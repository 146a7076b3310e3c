#include "wrapper.hpp"

#include <fmt/format.h>
#include <magic.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <memory>

#include "fsshare/base/text.hpp"

namespace fsshare::image {
namespace {

enum class Output : std::uint8_t { stream, file, directory };

struct Format {
    /// How libmagic's description starts. Many of these formats have no MIME type.
    std::string_view description;
    std::string_view what;
    Output output;
    /// {0} is the input and {1} the output.
    std::string_view command;
};

constexpr Format vhd{"Microsoft Disk Image, Virtual", "a VHD image", Output::file,
                     "qemu-img convert -f vpc -O raw {0} {1}"};

constexpr auto formats = std::to_array<Format>({
    vhd,
    {"Microsoft Disk Image eXtended", "a VHDX image", Output::file,
     "qemu-img convert -f vhdx -O raw {0} {1}"},
    {"VirtualBox Disk Image", "a VDI image", Output::file, "qemu-img convert -f vdi -O raw {0} {1}"},
    {"VMware4 disk image", "a VMDK image", Output::file, "qemu-img convert -f vmdk -O raw {0} {1}"},
    {"QEMU QCOW Image (v1)", "a qcow image", Output::file, "qemu-img convert -f qcow -O raw {0} {1}"},
    {"QEMU QCOW", "a qcow2 image", Output::file, "qemu-img convert -f qcow2 -O raw {0} {1}"},
    {"QEMU QED", "a QED image", Output::file, "qemu-img convert -f qed -O raw {0} {1}"},
    {"Android sparse image", "an Android sparse image", Output::file, "simg2img {0} {1}"},
    {"gzip compressed", "compressed with gzip", Output::stream, "gzip -dc <{0} >{1}"},
    {"compress'd data", "compressed with compress", Output::stream, "gzip -dc <{0} >{1}"},
    {"XZ compressed", "compressed with xz", Output::stream, "xz -dc <{0} >{1}"},
    {"LZMA compressed", "compressed with lzma", Output::stream, "xz -dc <{0} >{1}"},
    {"Zstandard compressed", "compressed with zstd", Output::stream, "zstd -dc <{0} >{1}"},
    {"bzip2 compressed", "compressed with bzip2", Output::stream, "bzip2 -dc <{0} >{1}"},
    {"LZ4 compressed", "compressed with lz4", Output::stream, "lz4 -dc <{0} >{1}"},
    {"lzip compressed", "compressed with lzip", Output::stream, "lzip -dc <{0} >{1}"},
    {"lzop compressed", "compressed with lzop", Output::stream, "lzop -dc <{0} >{1}"},
    {"Zip archive", "a zip archive", Output::directory, "unzip {0} -d {1}"},
    {"POSIX tar archive", "a tar archive", Output::directory, "tar -xf {0} -C {1}"},
    {"tar archive", "a tar archive", Output::directory, "tar -xf {0} -C {1}"},
    {"7-zip archive", "a 7z archive", Output::directory, "7z x -o{1} {0}"},
    {"RAR archive", "a RAR archive", Output::directory, "unrar x {0} {1}/"},
});

/// Empty if libmagic cannot tell.
std::string description_of(const File& image, Bytes offset, Bytes size) {
    std::string bytes(size.count, '\0');
    const ssize_t count =
        ::pread(image.descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(offset.count));
    const std::unique_ptr<magic_set, void (*)(magic_t)> magic(
        ::magic_open(MAGIC_NO_CHECK_TEXT | MAGIC_NO_CHECK_ENCODING | MAGIC_NO_CHECK_CDF), ::magic_close);
    if (count <= 0 || !magic || ::magic_load(magic.get(), nullptr) != 0) return "";
    const char* description = ::magic_buffer(magic.get(), bytes.data(), static_cast<std::size_t>(count));
    return description != nullptr ? description : "";
}

std::string unused_name(std::string_view path, std::string_view ending) {
    const std::string_view name = path.substr(path.rfind('/') + 1);
    const std::string stem = file_name_part(name.substr(0, name.rfind('.')));
    std::string candidate = stem + std::string(ending);
    struct stat status{};
    for (int number = 2; ::lstat(candidate.c_str(), &status) == 0; ++number)
        candidate = fmt::format("{}-{}{}", stem, number, ending);
    return candidate;
}

/// Without a directory, a name could pass for an option, or with a colon for a host or a protocol.
std::string operand(const std::string& path) {
    return shell_word(path.starts_with('/') || path.starts_with("./") ? path : "./" + path);
}

Wrapper wrapper_of(const Format& format, const std::string& path) {
    const std::string output = operand(unused_name(path, format.output == Output::directory ? ".d" : ".raw"));
    const std::string command = fmt::format(fmt::runtime(format.command), operand(path), output);
    // The name may be taken by the time that the command is run.
    const char* guarded = "(set -C; {1})";
    if (format.output == Output::file) guarded = "(set -C; : >{0}) && {1}";
    if (format.output == Output::directory) guarded = "mkdir {0} && {1}";
    return {.what = std::string(format.what), .command = fmt::format(fmt::runtime(guarded), output, command)};
}

}  // namespace

std::optional<Wrapper> wrapper_around(const File& image) {
    const std::string description = description_of(image, {}, 1_MiB);
    const auto* const format = std::ranges::find_if(
        formats, [&description](const Format& known) { return description.starts_with(known.description); });
    return format != formats.end() ? std::optional(wrapper_of(*format, image.name())) : std::nullopt;
}

std::optional<Wrapper> footer_after(const File& image, Bytes size) {
    if (size < sector || !description_of(image, size - sector, sector).starts_with(vhd.description))
        return std::nullopt;
    return wrapper_of(vhd, image.name());
}

}  // namespace fsshare::image
