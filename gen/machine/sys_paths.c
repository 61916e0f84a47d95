/* System calls that name a file, or ask about one. Only the loader's can lead to the host. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "machine/files.h"
#include "machine/syscalls.h"

#define LONGEST_PATH 4096
#define MOST_MISSING_FILES 10
#define UNNAMED_FILE 020000000 /* O_TMPFILE, which libc can do without */

static const char *path_at(Machine *machine, uint64_t address) {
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

static int64_t open_path(Machine *machine, const Request *request, unsigned flags) {
    const char *path = path_at(machine, request->at[0]);
    if (!path || !*path || flags & UNNAMED_FILE)
        return !path ? -EFAULT : !*path ? -ENOENT : -EOPNOTSUPP;
    if (request->from_loader)
        return open_for_loader(machine, path);
    File *file = files_find(machine->files, path);
    if (file && flags & O_CREAT && flags & O_EXCL)
        return -EEXIST;
    if (!file && !(flags & O_CREAT)) {
        note_missing(machine, path);
        return -ENOENT;
    }
    if (!file && !guest_may_grow(machine, 0))
        return -ENOSPC;
    if (!file)
        files_set_name(machine->files, path, file = files_add(machine->files, FILE_REGULAR));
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
    return open_path(machine, request, request->at[1]);
}

static int64_t sys_creat(Machine *machine, const Request *request) {
    return open_path(machine, request, O_WRONLY | O_CREAT | O_TRUNC);
}

static File *file_named(Machine *machine, uint64_t address) {
    const char *path = path_at(machine, address);
    return path ? files_find(machine->files, path) : NULL;
}

static int64_t sys_access(Machine *machine, const Request *request) {
    return file_named(machine, request->at[0]) ? 0 : -ENOENT;
}

static int64_t sys_readlink(Machine *machine, const Request *request) {
    return file_named(machine, request->at[0]) ? -EINVAL : -ENOENT;
}

static int64_t sys_unlink(Machine *machine, const Request *request) {
    if (!file_named(machine, request->at[0]))
        return -ENOENT;
    files_set_name(machine->files, path_at(machine, request->at[0]), NULL);
    return 0;
}

static int64_t rename_file(Machine *machine, uint64_t from, uint64_t to) {
    File *file = file_named(machine, from);
    if (!file || !path_at(machine, to) || !guest_may_grow(machine, 0))
        return -ENOENT;
    files_set_name(machine->files, path_at(machine, from), NULL);
    files_set_name(machine->files, path_at(machine, to), file);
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
        return (Status){file->inode, size, S_IFREG | 0644, 4096, 0};
    if (file->kind == FILE_PIPE)
        return (Status){file->inode, 0, S_IFIFO | 0600, 4096, 0};
    bool is_terminal = file->kind == FILE_OUT || file->kind == FILE_ERR;
    return (Status){file->inode, 0, S_IFCHR | 0666, is_terminal ? 1024 : 4096,
                    is_terminal ? TERMINALS : MEMORY_DEVICES};
}

/* An empty path means the descriptor itself. */
static Status status_at(Machine *machine, uint64_t descriptor, uint64_t address) {
    const char *path = path_at(machine, address);
    if (path && !*path)
        return status_of(files_file_of(machine->files, descriptor));
    if (path && (g_str_equal(path, "/tmp") || g_str_equal(path, "."))) /* tmpfile asks */
        return (Status){UINT32_MAX, 0, S_IFDIR | 0777, 4096, 0};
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
    {"openat", sys_open, SKIP_FIRST},
    {"creat", sys_creat, 0},
    {"access", sys_access, 0},
    {"faccessat", sys_access, SKIP_FIRST},
    {"faccessat2", sys_access, SKIP_FIRST},
    {"readlink", sys_readlink, 0},
    {"readlinkat", sys_readlink, SKIP_FIRST},
    {"unlink", sys_unlink, 0},
    {"unlinkat", sys_unlink, SKIP_FIRST},
    {"rename", sys_rename, 0},
    {"renameat", sys_renameat, 0},
    {"renameat2", sys_renameat, 0},
    {"getcwd", sys_getcwd, 0},
    {"fstat", sys_fstat, 0},
    {"fstat64", sys_fstat, 0},
    {"stat", sys_stat, 0},
    {"stat64", sys_stat, 0},
    {"lstat", sys_stat, 0},
    {"newfstatat", sys_fstatat, 0},
    {"fstatat64", sys_fstatat, 0},
    {"statx", sys_statx, 0},
    {0},
};
