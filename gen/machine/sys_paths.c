/* System calls that name a file, or ask about one. Only the loader's can lead to the host. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "machine/family.h"
#include "machine/folders.h"
#include "machine/syscalls.h"

#define LONGEST_PATH 4096
#define MOST_MISSING_FILES 10
#define UNNAMED_FILE 020000000 /* O_TMPFILE, which libc can do without */

const char *guest_path(Machine *machine, uint64_t address) {
    const char *path = memory_string(&machine->memory, address);
    return path && strlen(path) < LONGEST_PATH ? path : NULL;
}

/* The C library also looks for files of its own, such as a time zone, and does without them. */
static void note_missing(Machine *machine, const char *path) {
    const char *caller = machine->call.name;
    if (!(machine->in_example || (caller && strstr(caller, "open"))) ||
        files_once_had(machine->files, path))
        return;
    GPtrArray *missing = machine->trace->files_missing;
    if (missing->len < MOST_MISSING_FILES &&
        !g_ptr_array_find_with_equal_func(missing, path, g_str_equal, NULL))
        g_ptr_array_add(missing, g_strdup(path));
}

static int64_t open_for_loader(Machine *machine, const char *path) {
    Library *library = libraries_open(machine->libraries, path);
    return library
               ? files_open(machine->files, files_add_library(machine->files, library), O_RDONLY)
               : -ENOENT;
}

/* The example owns every file. `wanted` is as access takes it. */
static bool permits(const File *file, unsigned wanted) {
    return (file->mode >> 6 & wanted) == wanted;
}

static int64_t open_path(Machine *machine, const Request *request, unsigned flags, unsigned mode) {
    const char *path = guest_path(machine, request->at[0]);
    if (!path || !*path || flags & UNNAMED_FILE)
        return !path ? -EFAULT : !*path ? -ENOENT : -EOPNOTSUPP;
    if (request->from_loader)
        return open_for_loader(machine, path);
    File *file = files_find(machine->files, path);
    if (file && flags & O_CREAT && flags & O_EXCL)
        return -EEXIST;
    if (folder_exists(machine, path))
        return folder_open(machine, path, flags);
    unsigned access = flags & O_ACCMODE;
    if (file && !permits(file, (access == O_WRONLY ? 0 : R_OK) | (access == O_RDONLY ? 0 : W_OK)))
        return -EACCES;
    if (!file && !(flags & O_CREAT)) {
        note_missing(machine, path);
        return -ENOENT;
    }
    if (!file && !guest_may_grow(machine, 0))
        return -ENOSPC;
    if (!file) {
        files_set_name(machine->files, path, file = files_add(machine->files, FILE_REGULAR));
        file->mode = mode & MODE_BITS & ~machine->process->umask;
    }
    if (file->kind == FILE_REGULAR && (flags & O_ACCMODE) != O_RDONLY) {
        if (flags & O_TRUNC)
            files_resize(machine->files, file, 0);
        if (!file->is_written)
            g_ptr_array_add(machine->trace->files_written, g_strdup(path));
        file->is_written = true;
    }
    return files_open(machine->files, file, flags);
}

static int64_t sys_open(Machine *machine, const Request *request) {
    return open_path(machine, request, request->at[1], request->at[2]);
}

static int64_t sys_creat(Machine *machine, const Request *request) {
    return open_path(machine, request, O_WRONLY | O_CREAT | O_TRUNC, request->at[1]);
}

static File *file_named(Machine *machine, uint64_t address) {
    const char *path = guest_path(machine, address);
    return path ? files_find(machine->files, path) : NULL;
}

static bool is_folder(Machine *machine, uint64_t address) {
    const char *path = guest_path(machine, address);
    return path && folder_exists(machine, path);
}

static int64_t sys_access(Machine *machine, const Request *request) {
    const File *file = file_named(machine, request->at[0]);
    if (!file)
        return is_folder(machine, request->at[0]) ? 0 : -ENOENT;
    return permits(file, request->at[1] & (R_OK | W_OK | X_OK)) ? 0 : -EACCES;
}

static int64_t sys_chmod(Machine *machine, const Request *request) {
    File *file = file_named(machine, request->at[0]);
    if (file)
        file->mode = request->at[1] & MODE_BITS;
    return file ? 0 : -ENOENT;
}

static int64_t sys_fchmod(Machine *machine, const Request *request) {
    File *file = files_file_of(machine->files, request->at[0]);
    if (file)
        file->mode = request->at[1] & MODE_BITS;
    return file ? 0 : -EBADF;
}

static int64_t sys_umask(Machine *machine, const Request *request) {
    unsigned old = machine->process->umask;
    machine->process->umask = request->at[0] & FOLDER_MODE;
    return old;
}

static int64_t sys_readlink(Machine *machine, const Request *request) {
    return file_named(machine, request->at[0]) ? -EINVAL : -ENOENT;
}

static int64_t sys_unlink(Machine *machine, const Request *request) {
    if (is_folder(machine, request->at[0]))
        return -EISDIR;
    if (!file_named(machine, request->at[0]))
        return -ENOENT;
    files_set_name(machine->files, guest_path(machine, request->at[0]), NULL);
    return 0;
}

static int64_t sys_unlinkat(Machine *machine, const Request *request) {
    const char *path = guest_path(machine, request->at[0]);
    return path && request->at[1] & AT_REMOVEDIR ? folder_remove(machine, path)
                                                 : sys_unlink(machine, request);
}

static int64_t rename_file(Machine *machine, uint64_t from, uint64_t to) {
    if (is_folder(machine, from) && guest_path(machine, to))
        return folder_rename(machine, guest_path(machine, from), guest_path(machine, to));
    if (is_folder(machine, to))
        return -EISDIR;
    File *file = file_named(machine, from);
    if (!file || !guest_path(machine, to) || !guest_may_grow(machine, 0))
        return -ENOENT;
    files_set_name(machine->files, guest_path(machine, from), NULL);
    files_set_name(machine->files, guest_path(machine, to), file);
    return 0;
}

static int64_t sys_rename(Machine *machine, const Request *request) {
    return rename_file(machine, request->at[0], request->at[1]);
}

static int64_t sys_renameat(Machine *machine, const Request *request) {
    return rename_file(machine, request->at[1], request->at[3]);
}

static int64_t sys_getcwd(Machine *machine, const Request *request) {
    if (request->at[1] < sizeof GUEST_FOLDER)
        return -ERANGE;
    int64_t failure = guest_put(machine, request->at[0], GUEST_FOLDER, sizeof GUEST_FOLDER);
    return failure ? failure : (int64_t)sizeof GUEST_FOLDER;
}

typedef struct {
    uint64_t inode, size;
    uint32_t mode, block_size;
    uint32_t major; /* of a device */
} Status;

static Status status_of(const File *file) {
    enum { MEMORY_DEVICES = 1, TERMINALS = 136 };
    if (!file)
        return (Status){0};
    size_t size;
    file_bytes(file, &size);
    if (file->kind == FILE_REGULAR || file->kind == FILE_INPUT || file->kind == FILE_LIBRARY)
        return (Status){file->inode, size, S_IFREG | file->mode, 4096, 0};
    if (file->kind == FILE_PIPE || file->kind == FILE_FOLDER)
        return (Status){file->inode, 0, (file->kind == FILE_PIPE ? S_IFIFO : S_IFDIR) | file->mode,
                        4096, 0};
    bool is_terminal = file->kind == FILE_OUT || file->kind == FILE_ERR;
    return (Status){file->inode, 0, S_IFCHR | file->mode, is_terminal ? 1024 : 4096,
                    is_terminal ? TERMINALS : MEMORY_DEVICES};
}

/* An empty path means the descriptor itself. */
static Status status_at(Machine *machine, uint64_t descriptor, uint64_t address) {
    const char *path = guest_path(machine, address);
    if (path && !*path)
        return status_of(files_file_of(machine->files, descriptor));
    if (!file_named(machine, address) && is_folder(machine, address))
        return (Status){UINT32_MAX, 0, S_IFDIR | FOLDER_MODE, 4096, 0};
    return status_of(file_named(machine, address));
}

static int64_t put_stat(Machine *machine, Status status, uint64_t address) {
    const StatLayout *layout = &machine->target->os.stat;
    uint8_t bytes[UINT8_MAX] = {1}; /* every file is on device 1 */
    uint64_t device = status.major << 8;
    bytes[layout->links] = 1;
    memcpy(bytes + layout->inode, &status.inode, sizeof status.inode);
    memcpy(bytes + layout->mode, &status.mode, sizeof status.mode);
    memcpy(bytes + layout->special_device, &device, sizeof device);
    memcpy(bytes + layout->size, &status.size, sizeof status.size);
    memcpy(bytes + layout->block_size, &status.block_size, sizeof status.block_size);
    return status.mode ? guest_put(machine, address, bytes, layout->length) : -ENOENT;
}

static int64_t sys_fstat(Machine *machine, const Request *request) {
    const File *file = files_file_of(machine->files, request->at[0]);
    return file ? put_stat(machine, status_of(file), request->at[1]) : -EBADF;
}

static int64_t sys_stat(Machine *machine, const Request *request) {
    return put_stat(machine, status_at(machine, UINT32_MAX, request->at[0]), request->at[1]);
}

static int64_t sys_fstatat(Machine *machine, const Request *request) {
    return put_stat(machine, status_at(machine, request->at[0], request->at[1]), request->at[2]);
}

static int64_t sys_statx(Machine *machine, const Request *request) {
    Status status = status_at(machine, request->at[0], request->at[1]);
    struct statx answer = {
        .stx_mask = STATX_BASIC_STATS,
        .stx_blksize = status.block_size,
        .stx_nlink = 1,
        .stx_mode = status.mode,
        .stx_ino = status.inode,
        .stx_size = status.size,
        .stx_rdev_major = status.major,
        .stx_dev_minor = 1,
    };
    return status.mode ? guest_put(machine, request->at[4], &answer, sizeof answer) : -ENOENT;
}

const Syscall path_syscalls[] = {
    {"open", sys_open, 0},
    {"openat", sys_open, SKIP_FIRST | FROM_FOLDER},
    {"creat", sys_creat, 0},
    {"access", sys_access, 0},
    {"faccessat", sys_access, SKIP_FIRST | FROM_FOLDER},
    {"faccessat2", sys_access, SKIP_FIRST | FROM_FOLDER},
    {"readlink", sys_readlink, 0},
    {"readlinkat", sys_readlink, SKIP_FIRST | FROM_FOLDER},
    {"unlink", sys_unlink, 0},
    {"unlinkat", sys_unlinkat, SKIP_FIRST | FROM_FOLDER},
    {"chmod", sys_chmod, 0},
    {"fchmodat", sys_chmod, SKIP_FIRST | FROM_FOLDER},
    {"fchmod", sys_fchmod, 0},
    {"umask", sys_umask, 0},
    {"rename", sys_rename, 0},
    {"renameat", sys_renameat, FROM_FOLDER},
    {"renameat2", sys_renameat, FROM_FOLDER},
    {"getcwd", sys_getcwd, 0},
    {"fstat", sys_fstat, 0},
    {"fstat64", sys_fstat, 0},
    {"stat", sys_stat, 0},
    {"stat64", sys_stat, 0},
    {"lstat", sys_stat, 0},
    {"newfstatat", sys_fstatat, FROM_FOLDER},
    {"fstatat64", sys_fstatat, FROM_FOLDER},
    {"statx", sys_statx, FROM_FOLDER},
    {0},
};
