#include "machine/folders.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>

#include "machine/family.h"
#include "machine/syscalls.h"

/* Linux's linux_dirent64, which its name and some padding follow. */
typedef struct __attribute__((packed)) {
    uint64_t inode, next;
    uint16_t size;
    uint8_t type;
} FolderEntry;

/* The paths of all that lies in it, however deep, each from that folder, in order. */
static GPtrArray *contents_of(Machine *machine, const char *path) {
    machine_add_work(machine, files_name_count(machine->files));
    return files_under(machine->files, path);
}

bool folder_exists(Machine *machine, const char *path) {
    const File *file = files_find(machine->files, path);
    g_autofree char *whole = g_canonicalize_filename(path, GUEST_FOLDER);
    if (file || !*path || g_str_equal(whole, GUEST_FOLDER) || g_str_equal(whole, "/tmp"))
        return file ? file->kind == FILE_FOLDER : *path != '\0';
    g_autoptr(GPtrArray) contents = contents_of(machine, path);
    return contents->len > 0;
}

static void append_entry(GByteArray *listing, const char *name, const File *file) {
    static const uint8_t zeros[sizeof(uint64_t)];
    size_t length = strlen(name),
           padding = sizeof zeros - (sizeof(FolderEntry) + length) % sizeof zeros;
    uint16_t size = (uint16_t)(sizeof(FolderEntry) + length + padding);
    bool is_folder = !file || file->kind == FILE_FOLDER;
    FolderEntry entry = {file ? file->inode : UINT32_MAX, listing->len + size, size,
                         is_folder                    ? DT_DIR
                         : file->kind == FILE_REGULAR ? DT_REG
                                                      : DT_CHR};
    g_byte_array_append(listing, (const uint8_t *)&entry, sizeof entry);
    g_byte_array_append(listing, (const uint8_t *)name, length);
    g_byte_array_append(listing, zeros, padding);
}

int64_t folder_open(Machine *machine, const char *path, unsigned flags) {
    if ((flags & O_ACCMODE) != O_RDONLY || flags & O_CREAT)
        return -EISDIR;
    g_autoptr(GPtrArray) contents = contents_of(machine, path);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GByteArray) listing = g_byte_array_new();
    append_entry(listing, ".", NULL);
    append_entry(listing, "..", NULL);
    for (unsigned i = 0; i < contents->len; i++) {
        char *name = contents->pdata[i];
        *strchrnul(name, '/') = '\0';
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (g_hash_table_add(listed, name))
            append_entry(listing, name, files_find(machine->files, inner));
    }
    if (!guest_may_grow(machine, listing->len))
        return -ENOMEM;
    const File *made = files_find(machine->files, path);
    File *folder = files_add(machine->files, FILE_FOLDER);
    folder->mode = made ? made->mode : FOLDER_MODE;
    files_resize(machine->files, folder, listing->len);
    memcpy(folder->content->data, listing->data, listing->len);
    return files_open(machine->files, folder, flags);
}

int64_t folder_remove(Machine *machine, const char *path) {
    if (!folder_exists(machine, path))
        return files_find(machine->files, path) ? -ENOTDIR : -ENOENT;
    g_autoptr(GPtrArray) contents = contents_of(machine, path);
    if (contents->len || !files_find(machine->files, path))
        return contents->len ? -ENOTEMPTY : -EBUSY;
    files_set_name(machine->files, path, NULL);
    return 0;
}

int64_t folder_rename(Machine *machine, const char *from, const char *to) {
    int64_t refusal = folder_remove(machine, to);
    if (refusal && refusal != -ENOENT)
        return refusal;
    g_autoptr(GPtrArray) contents = contents_of(machine, from);
    g_ptr_array_add(contents, g_strdup("."));
    for (unsigned i = 0; i < contents->len && guest_may_grow(machine, 0); i++) {
        g_autofree char *old = g_build_filename(from, contents->pdata[i], NULL);
        g_autofree char *new = g_build_filename(to, contents->pdata[i], NULL);
        File *file = files_find(machine->files, old);
        files_set_name(machine->files, old, NULL);
        files_set_name(machine->files, new, file);
    }
    return 0;
}

static int64_t sys_mkdir(Machine *machine, const Request *request) {
    const char *path = guest_path(machine, request->at[0]);
    if (!path || !*path)
        return path ? -ENOENT : -EFAULT;
    if (files_find(machine->files, path) || folder_exists(machine, path))
        return -EEXIST;
    g_autofree char *parent = g_build_filename(path, "..", NULL);
    if (!folder_exists(machine, parent))
        return -ENOENT;
    if (!guest_may_grow(machine, 0))
        return -ENOSPC;
    File *folder = files_add(machine->files, FILE_FOLDER);
    folder->mode = request->at[1] & MODE_BITS & ~machine->process->umask;
    files_set_name(machine->files, path, folder);
    return 0;
}

static int64_t sys_rmdir(Machine *machine, const Request *request) {
    const char *path = guest_path(machine, request->at[0]);
    return path ? folder_remove(machine, path) : -EFAULT;
}

static int64_t sys_getdents(Machine *machine, const Request *request) {
    OpenFile *open = files_descriptor(machine->files, request->at[0]);
    if (!open || open->file->kind != FILE_FOLDER)
        return open ? -ENOTDIR : -EBADF;
    const GByteArray *listing = open->file->content;
    uint64_t start = MIN(open->offset, listing->len), end = start;
    for (FolderEntry entry; end + sizeof entry <= listing->len; end += entry.size) {
        memcpy(&entry, listing->data + end, sizeof entry);
        if (!entry.size || end + entry.size > MIN(listing->len, start + (uint32_t)request->at[2]))
            break;
    }
    if (end == start)
        return start == listing->len ? 0 : -EINVAL;
    if (guest_put(machine, request->at[1], listing->data + start, end - start))
        return -EFAULT;
    open->offset = end;
    return (int64_t)(end - start);
}

const Syscall folder_syscalls[] = {
    {"mkdir", sys_mkdir, 0},
    {"mkdirat", sys_mkdir, SKIP_FIRST | FROM_FOLDER},
    {"rmdir", sys_rmdir, 0},
    {"getdents64", sys_getdents, 0},
    {0},
};
