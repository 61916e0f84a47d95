/* Linux's system calls on ARM. Those that are not here are numbered as on i386. */
#include <glib.h>

#include "target/linux.h"

enum { FIRST = 217, FIRST_PRIVATE = 0xf0001 };

extern const SyscallNames syscalls_i386;

static const char *const private_names[] = {"breakpoint", "cacheflush", "usr26", "usr32",
                                            "set_tls"};
static const SyscallNames private_calls = {FIRST_PRIVATE, G_N_ELEMENTS(private_names),
                                           private_names, &syscalls_i386};

// clang-format off
static const char *const names[] = {
    "getdents64", "pivot_root", "mincore", "madvise",
    [243 - FIRST] = "io_setup", "io_destroy", "io_getevents", "io_submit", "io_cancel", "exit_group",
    "lookup_dcookie", "epoll_create", "epoll_ctl", "epoll_wait", "remap_file_pages",
    [256 - FIRST] = "set_tid_address", "timer_create", "timer_settime", "timer_gettime",
    "timer_getoverrun", "timer_delete", "clock_settime", "clock_gettime", "clock_getres",
    "clock_nanosleep", "statfs64", "fstatfs64", "tgkill", "utimes", "arm_fadvise64_64",
    "pciconfig_iobase", "pciconfig_read", "pciconfig_write", "mq_open", "mq_unlink", "mq_timedsend",
    "mq_timedreceive", "mq_notify", "mq_getsetattr", "waitid", "socket", "bind", "connect",
    "listen", "accept", "getsockname", "getpeername", "socketpair", "send", "sendto", "recv",
    "recvfrom", "shutdown", "setsockopt", "getsockopt", "sendmsg", "recvmsg", "semop", "semget",
    "semctl", "msgsnd", "msgrcv", "msgget", "msgctl", "shmat", "shmdt", "shmget", "shmctl",
    "add_key", "request_key", "keyctl", "semtimedop", "vserver", "ioprio_set", "ioprio_get",
    "inotify_init", "inotify_add_watch", "inotify_rm_watch", "mbind", "get_mempolicy",
    "set_mempolicy", "openat", "mkdirat", "mknodat", "fchownat", "futimesat", "fstatat64",
    "unlinkat", "renameat", "linkat", "symlinkat", "readlinkat", "fchmodat", "faccessat",
    "pselect6", "ppoll", "unshare", "set_robust_list", "get_robust_list", "splice",
    "arm_sync_file_range", "tee", "vmsplice", "move_pages", "getcpu", "epoll_pwait", "kexec_load",
    "utimensat", "signalfd", "timerfd_create", "eventfd", "fallocate", "timerfd_settime",
    "timerfd_gettime", "signalfd4", "eventfd2", "epoll_create1", "dup3", "pipe2", "inotify_init1",
    "preadv", "pwritev", "rt_tgsigqueueinfo", "perf_event_open", "recvmmsg", "accept4",
    "fanotify_init", "fanotify_mark", "prlimit64", "name_to_handle_at", "open_by_handle_at",
    "clock_adjtime", "syncfs", "sendmmsg", "setns", "process_vm_readv", "process_vm_writev", "kcmp",
    "finit_module", "sched_setattr", "sched_getattr", "renameat2", "seccomp", "getrandom",
    "memfd_create", "bpf", "execveat", "userfaultfd", "membarrier", "mlock2", "copy_file_range",
    "preadv2", "pwritev2", "pkey_mprotect", "pkey_alloc", "pkey_free", "statx", "rseq",
    "io_pgetevents", "migrate_pages", "kexec_file_load",
};
const SyscallNames syscalls_arm = {FIRST, G_N_ELEMENTS(names), names, &private_calls};
// clang-format on
