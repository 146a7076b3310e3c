#include "setbacks.hpp"

#include <fmt/format.h>

#include <cerrno>

#include "fsshare/base/error.hpp"

namespace fsshare::mend {

Setback setback::no_room() {
    return {"There is too little free space or quota; free some first.", Setback::Kind::for_now};
}

Setback setback::no_better_place() {
    return {"The free space is so scattered that the new blocks would lie no better; free more first.",
            Setback::Kind::for_now};
}

Setback setback::shared() {
    return {"A snapshot or a reflink shares the blocks."};
}

Setback setback::changing() {
    return {"Another program kept changing the data; try again when it rests."};
}

Setback setback::of(Hindrance hindrance) {
    return {
        fmt::format("{}{}", reason_for(hindrance),
                    yields_to_a_copy(hindrance) ? " `--copy` replaces such a file by a checked copy." : "")};
}

Setback setback::after(int error, std::string_view step) {
    if (is_out_of_space(error)) return no_room();
    switch (error) {
        case EBUSY: return changing();
        case ETXTBSY: return {"The kernel will not move a running program or a swap file."};
        case EAGAIN:
            return {"Another program, such as a file server or `btrfs send`, has a hold on the data."};
        case EACCES:
        case EPERM:
            return {"That needs root, or the file's owner with a directory on its file system to write to."};
        case EROFS: return of(Hindrance::read_only);
        case EFBIG: return {"`ulimit -f` is too low for the new blocks."};
        case ENOENT:
        case ENOTDIR:
        case ELOOP: return {"Another program has removed or renamed it since the scan."};
        case EOPNOTSUPP:
        case ENOTTY:
        case EXDEV:
        case EINVAL: return {fmt::format("The kernel refused the move ({}).", error_text(error))};
        default:
            return {fmt::format("{} failed ({}). No data was changed; see `dmesg`.", step, error_text(error)),
                    Setback::Kind::failure};
    }
}

}  // namespace fsshare::mend
