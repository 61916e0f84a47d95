#include "compile/sandbox.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/path.h"
#include "target/target.h"

#define READ (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define RUN (READ | LANDLOCK_ACCESS_FS_EXECUTE)
#define FIRST_VERSION_RIGHTS ((LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1)
#define TRUNCATE (1ULL << 14) /* from version 3; older kernel headers lack its name */

static long landlock_version(void) {
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

bool sandbox_is_available(void) {
    return landlock_version() > 0;
}

/* A path that cannot be opened simply stays forbidden. */
static void allow(int ruleset, const char *path, uint64_t rights) {
    int file = open(path, O_PATH | O_CLOEXEC);
    if (file < 0)
        return;
    struct stat status;
    if (fstat(file, &status) == 0 && !S_ISDIR(status.st_mode))
        rights &= ~LANDLOCK_ACCESS_FS_READ_DIR;
    struct landlock_path_beneath_attr rule = {.allowed_access = rights, .parent_fd = file};
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(file);
}

static void allow_running(int ruleset, const char *prefix, const char *name) {
    g_autofree char *path = g_build_filename(prefix, name, NULL);
    allow(ruleset, path, RUN);
}

/* Never the whole prefix: projects live under /usr/src, and a prefix can be a home folder. */
static void allow_prefix(int ruleset, const char *prefix) {
    static const char *const folders[] = {"bin", "lib", "lib32", "lib64", "libexec", "include"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        allow_running(ruleset, prefix, folders[i]);
    for (unsigned i = 0; target_at(i); i++)
        allow_running(ruleset, prefix, target_at(i)->toolchain.triple);
}

static void allow_toolchain(int ruleset, const char *tool) {
    allow_prefix(ruleset, "/");
    allow_prefix(ruleset, "/usr");
    allow_prefix(ruleset, "/usr/local");
    allow(ruleset, "/etc/ld.so.cache", READ);
    allow(ruleset, "/dev/null", READ | LANDLOCK_ACCESS_FS_WRITE_FILE);
    allow(ruleset, tool, RUN);
    g_autofree char *real = path_real(tool);
    g_autofree char *folder = g_path_get_dirname(real);
    g_autofree char *prefix = g_path_get_dirname(folder);
    if (strcmp(prefix, "/usr") != 0 && g_str_has_suffix(folder, "/bin"))
        allow_prefix(ruleset, prefix);
}

int sandbox_new(const char *tool, const GPtrArray *readable, const char *writable) {
    uint64_t rights = FIRST_VERSION_RIGHTS | (landlock_version() >= 3 ? TRUNCATE : 0);
    struct landlock_ruleset_attr handled = {.handled_access_fs = rights};
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (ruleset < 0)
        return -1;
    allow_toolchain(ruleset, tool);
    for (unsigned i = 0; i < readable->len; i++)
        allow(ruleset, readable->pdata[i], READ);
    allow(ruleset, writable, rights & ~LANDLOCK_ACCESS_FS_EXECUTE);
    return ruleset;
}

bool sandbox_enter(int ruleset) {
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
}
