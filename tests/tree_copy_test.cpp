// What the command that copies a tree does on each file system.

#include "support/trees.hpp"

using namespace fsshare;
using namespace fsshare::test;

TEST_CASE("the advised copy of a tree is tidy and alike, and replaces nothing") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.type = GENERATE("ext3", "ext4", "xfs", "btrfs")});
    const std::string name = "-a:b\\t 'c'";
    for (const char* directory : {"", "/10100"})
        write_scattered(tree.disk.path() + "/" + name + directory + "/in", 200);
    tree.prepare(
        "setfacl -d -m u:77:rwx . && cd ./-a* && ln in/10000 link && truncate -s 64M sparse && "
        "ln -s nowhere dangling && chown 12:34 link && chmod 2751 link && setfattr -n user.a -v b link && "
        "setfacl -m u:56:r in/10001 && setfacl -d -m g:78:rx in && touch -d @0 in/10002 && touch -d "
        "2200-01-01 in/10003 && chmod 750 .");
    const Json before = tree.layout_of(name);
    const std::string remedy = before.at("tree_remedy").at("command");
    tree.prepare(remedy);
    CHECK(tree.layout_of(name + ".new")["read_orders"][0]["jumps"].get<int>() * 10 <
          before["read_orders"][0]["jumps"].get<int>());
    const std::string listing =
        " && find . -type f -printf '%p %n %U %G %m %s %T@\\n' | sort && stat -c %b sparse && getfattr -d "
        "link && "
        "sha1sum link && find . ! -type l | sort | getfacl -n -";
    const auto original = tree.shell("cd ./-a*\\'" + listing);
    CHECK_THAT(original.out, has("user:56:r--") && has("default:group:78:r-x"));
    CHECK(tree.shell("cd ./-a*.new" + listing).out == original.out);
    CHECK(tree.shell(remedy).status != 0);
}

TEST_CASE("the copy of a tree is made beside it, however it was named") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({});
    write_scattered(tree.disk.path() + "/real/d", 200);
    tree.prepare("ln -s real/d link");
    tree.prepare(tree.command_for(GENERATE("link/", "real/d/.", "real/d/../d//")));
    CHECK(names_in(tree.disk.path() + "/real/d.new").size() == 200);
    CHECK(names_in(tree.disk.path() + "/real/d").size() == 200);
}

TEST_CASE("a copy of a tree that is not whole ends with an error") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.type = "btrfs"});
    write_scattered(tree.disk.path() + "/d", 200);
    const std::string remedy = tree.command_for("d");
    tree.prepare(GENERATE("mkdir -m 300 d/more", "btrfs subvolume create d/more"));
    tree.prepare("echo data > d/more/file && chown -R 65534:65534 d && chmod 777 .");
    const auto copied = tree.shell_as({"--reuid=65534", "--regid=65534", "--clear-groups"}, remedy);
    CHECK(copied.status != 0);
    CHECK_THAT(copied.out + copied.err, has("more"));
}

TEST_CASE("a subvolume is copied as one, and a tree that holds one is not copied") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({.type = "btrfs"});
    const std::string outer = tree.disk.path() + "/d";
    tree.prepare("mkdir d && btrfs subvolume create d/inner");
    write_scattered(outer + "/inner", 200);
    write_scattered(outer + "/plain", 200);
    for (const Json& whole :
         {tree.bench.json({"layout", outer, "--out", "s"}), tree.bench.json({"report", "s"})}) {
        CHECK(whole.at("tree_remedy").is_null());
        CHECK_THAT(whole["findings"].dump(), has("such as " + outer + "/inner."));
    }
    CHECK_THAT(tree.bench.json({"report", "s", "plain"})["tree_remedy"]["command"].dump(), has("mkdir"));
    const std::string remedy = tree.bench.json({"report", "s", "inner"})["tree_remedy"]["command"];
    CHECK(remedy == tree.command_for(outer + "/inner/"));
    tree.prepare(remedy + " && btrfs subvolume show d/inner.new");
}

TEST_CASE("the copy of a tree tells apart two owners who share a name") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({});
    write_scattered(tree.disk.path() + "/d", 200);
    tree.prepare("printf 'twin:x:%d:1::/:\\n' 2001 2002 > passwd && chown 2002 d/10000");
    const auto copied = Process({"unshare", "--mount", "sh", "-c",
                                 "mount --bind passwd /etc/passwd && " + tree.command_for("d")},
                                tree.disk.path())
                            .wait();
    CHECK(copied.status == 0);
    CHECK(tree.shell("stat -c %u d.new/10000").out == "2002\n");
}

TEST_CASE("a copy that its owner makes keeps the group, or ends with an error") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({});
    write_scattered(tree.disk.path() + "/d", 200);
    tree.prepare("chown -R 1234:555 d && chmod 777 .");
    const bool is_member = GENERATE(true, false);
    const Words shell = GENERATE(Words{"sh"}, Words{"bash", "-e", "-o", "pipefail"});
    const auto copied =
        tree.shell_as({"--reuid=1234", "--regid=100", is_member ? "--groups=555" : "--clear-groups"},
                      tree.command_for("d"), shell);
    CHECK((copied.status == 0) == is_member);
    if (is_member) CHECK(tree.shell("find d.new -printf '%U:%G\\n' | uniq").out == "1234:555\n");
}

TEST_CASE("a copy that cannot hold an ACL ends with an error") {
    SKIP_UNLESS(can_mount(), mount_reason);
    const TreeOnDisk tree({});
    write_scattered(tree.disk.path() + "/d", 200);
    const bool has_acl = GENERATE(true, false);
    if (has_acl) tree.prepare("setfacl -m u:77:rw d/10000");
    const Mounted without_acls({"mount", "-t", "ramfs", "none"});
    std::string remedy = tree.command_for(".");
    const std::string placeholder = "/NEW/DIR";
    remedy.replace(remedy.find(placeholder), placeholder.size(), without_acls.path() + "/copy");
    const auto copied = tree.shell(remedy);
    CHECK((copied.status != 0) == has_acl);
    if (has_acl) CHECK_THAT(copied.out, has("10000"));
}
