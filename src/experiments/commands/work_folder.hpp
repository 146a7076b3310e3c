#pragma once

#include <optional>
#include <string>

#include "fsshare/os/janitor.hpp"
#include "fsshare/storage/place.hpp"
#include "fsshare/volume/image_volume.hpp"

namespace fsshare::commands {

/// A new, empty folder for commands to work in. It goes with all that they leave in it, however this process
/// ends.
class WorkFolder {
public:
    /// In the directory of `place`, which is the root of `volume` if there is one. Both must outlive it.
    WorkFolder(const Place& place, const ImageVolume* volume);

    /// As the commands see it.
    [[nodiscard]] const std::string& path() const { return path_; }
    /// For a supervisor: makes it this process's working directory.
    void enter() const;
    /// How this process finds a path that the commands know as `$DIR/db` or `db`.
    [[nodiscard]] std::string find(const std::string& path) const;
    void empty() const;
    /// Says where it stays.
    std::string keep();

private:
    const Place& place_;
    const ImageVolume* volume_;
    std::string name_;
    std::string path_;
    std::optional<Janitor> janitor_;
};

}  // namespace fsshare::commands
