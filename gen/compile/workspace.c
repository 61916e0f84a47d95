#include "compile/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/limits.h"
#include "compile/compile.h"
#include "compile/sandbox.h"

/* The one thing that builds share: a signal ends the whole process, so compile_abandon has to
 * find them all. */
static GMutex live_lock;
static GSList *live_workspaces;

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk) {
    remove(path);
    return 0;
}

/* A tool that has just been killed may still create one last file. */
static void remove_folder(const char *folder) {
    for (int attempt = 0; attempt < 100 && access(folder, F_OK) == 0; attempt++)
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

Workspace *workspace_new(GError **error) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&live_lock);
    g_autofree char *parent = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    g_autofree char *folder = g_build_filename(parent, "stackstep-XXXXXX", NULL);
    if (!g_mkdtemp(folder)) {
        error_set(error, "cannot make a temporary folder in %s: %s; set TMPDIR to another", parent,
                  g_strerror(errno));
        return NULL;
    }
    Workspace *workspace = g_new0(Workspace, 1);
    workspace->folder = g_steal_pointer(&folder);
    live_workspaces = g_slist_prepend(live_workspaces, workspace);
    return workspace;
}

void workspace_free(Workspace *workspace) {
    remove_folder(workspace->folder);
    g_mutex_lock(&live_lock);
    live_workspaces = g_slist_remove(live_workspaces, workspace);
    g_mutex_unlock(&live_lock);
    g_free(workspace->folder);
    g_free(workspace);
}

void compile_abandon(void) {
    g_mutex_lock(&live_lock);
    for (GSList *item = live_workspaces; item; item = item->next) {
        const Workspace *workspace = item->data;
        if (workspace->running)
            kill(-workspace->running, SIGKILL);
        remove_folder(workspace->folder);
    }
}

char *workspace_path(const Workspace *workspace, const char *name) {
    return g_build_filename(workspace->folder, name, NULL);
}

char *workspace_write(const Workspace *workspace, const char *name, const GString *content,
                      GError **error) {
    g_autofree char *path = workspace_path(workspace, name);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GError) cause = NULL;
    g_mkdir_with_parents(folder, 0700);
    if (g_file_set_contents(path, content->str, (gssize)content->len, &cause))
        return g_build_filename(TOOL_WORKSPACE, name, NULL);
    error_set(error, "%s; free some space, or set TMPDIR to another folder", cause->message);
    return NULL;
}

static GStrv scrubbed_environment(const char *tool) {
    g_autofree char *folder = g_path_get_dirname(tool);
    g_autofree char *path = g_strconcat("PATH=", folder, ":/usr/local/bin:/usr/bin:/bin", NULL);
    return g_strdupv(
        (char *[]){path, ("TMPDIR=" TOOL_WORKSPACE), ("PWD=" TOOL_FOLDER), "LC_ALL=C", NULL});
}

static void lower_limit(int resource, rlim_t most) {
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_cur, most);
    setrlimit(resource, &limit);
}

static int open_input(const GString *text) {
    if (!text)
        return open("/dev/null", O_RDONLY);
    int file = memfd_create("input", 0);
    return pwrite(file, text->str, text->len, 0) == (ssize_t)text->len ? file : -1;
}

/* This shares the parent's memory, so it makes nothing but system calls. */
static void become_tool(const Workspace *workspace, const ToolRun *run, char *const *environment,
                        int out, int err) {
    sigset_t none;
    sigemptyset(&none);
    setpgid(0, 0);
    lower_limit(RLIMIT_AS, LIMIT_COMPILER_MEMORY);
    lower_limit(RLIMIT_CPU, LIMIT_COMPILER_SECONDS + 1);
    lower_limit(RLIMIT_FSIZE, LIMIT_INPUT_SIZE);
    lower_limit(RLIMIT_CORE, 0);
    if (dup2(out, STDOUT_FILENO) < 0 || dup2(err, STDERR_FILENO) < 0 ||
        dup2(open_input(run->in), STDIN_FILENO) < 0 || chdir(run->folder) != 0 ||
        (run->ruleset >= 0 && !sandbox_enter(run->ruleset)))
        return;
    syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (dup2(open(workspace->folder, O_PATH), TOOL_WORKSPACE_DESCRIPTOR) >= 0 &&
        dup2(STDOUT_FILENO, TOOL_OUTPUT_DESCRIPTOR) >= 0)
        execve(run->arguments[0], run->arguments, environment);
}

/* posix_spawn cannot confine or limit its child, and fork would copy the emulator's mappings. */
static pid_t spawn(const Workspace *workspace, const ToolRun *run, char *const *environment,
                   int out, int err) {
    volatile int failure = 0;
    pid_t child = vfork();
    if (child == 0) {
        become_tool(workspace, run, environment, out, err);
        failure = errno;
        _exit(127);
    }
    if (child < 0 || !failure)
        return child;
    waitpid(child, NULL, 0);
    errno = failure;
    return -1;
}

static void read_some(struct pollfd *pipe_end, GString *text) {
    char piece[16 * KIB];
    ssize_t got = read(pipe_end->fd, piece, sizeof piece);
    if (got > 0 && text->len < LIMIT_COMPILER_MESSAGES)
        g_string_append_len(text, piece, got);
    else if (got == 0 || (got < 0 && errno != EINTR))
        pipe_end->fd = -1;
}

/* False if the time ran out first. */
static bool collect_output(ToolRun *run, int out, int err) {
    struct pollfd pipes[] = {{.fd = out, .events = POLLIN}, {.fd = err, .events = POLLIN}};
    int64_t deadline = g_get_monotonic_time() + LIMIT_COMPILER_SECONDS * G_USEC_PER_SEC;
    while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
        int64_t left = deadline - g_get_monotonic_time();
        if (left <= 0)
            return false;
        if (poll(pipes, 2, (int)(left / 1000) + 1) <= 0)
            continue;
        for (int i = 0; i < 2; i++)
            if (pipes[i].revents)
                read_some(&pipes[i], i == 0 ? run->out : run->err);
    }
    return true;
}

static bool finish(Workspace *workspace, ToolRun *run, int out, int err, GError **error) {
    pid_t child = workspace->running;
    bool in_time = collect_output(run, out, err);
    if (!in_time)
        kill(-child, SIGKILL);
    g_mutex_lock(&live_lock);
    workspace->running = 0;
    g_mutex_unlock(&live_lock);
    while (waitpid(child, &run->status, 0) < 0 && errno == EINTR)
        ;
    return in_time || error_set(error,
                                "the compiler ran past the limit of %d seconds; look for a "
                                "macro or an #include that never ends",
                                LIMIT_COMPILER_SECONDS);
}

bool workspace_run(Workspace *workspace, ToolRun *run, GError **error) {
    g_auto(GStrv) environment = scrubbed_environment(run->arguments[0]);
    int out[2] = {-1, -1};
    int err[2] = {-1, -1};
    g_mutex_lock(&live_lock);
    bool piped = pipe2(out, O_CLOEXEC) == 0 && pipe2(err, O_CLOEXEC) == 0;
    pid_t child = piped ? spawn(workspace, run, environment, out[1], err[1]) : -1;
    int failure = errno;
    workspace->running = MAX(child, 0);
    g_mutex_unlock(&live_lock);
    close(out[1]);
    close(err[1]);
    bool done = child > 0 ? finish(workspace, run, out[0], err[0], error)
                          : error_set(error, "cannot run %s: %s; check that it works",
                                      run->arguments[0], g_strerror(failure));
    close(out[0]);
    close(err[0]);
    return done;
}
