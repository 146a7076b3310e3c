#include <fcntl.h>
#include <unistd.h>

#include "fsshare/layout/report/output.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare {

void store_snapshot(const Layout& layout, const LayoutOptions& options, const std::string& path) {
    const LayoutReport report = analyse(layout, options);
    catch_stop_signals();
    const File file = File::open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
    try {
        const auto write = [&file](std::string_view text) {
            stop_if_asked();
            file.write(text);
        };
        write_json(report, write, true);
        file.sync();
    } catch (...) {
        ::unlink(path.c_str());
        throw;
    }
}

}  // namespace fsshare
