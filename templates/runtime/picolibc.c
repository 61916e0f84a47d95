/* What picolibc leaves to its user, on RV32 Linux: the start of the program, the standard streams
 * and the system calls. Each definition is weak, so an example may have its own. */
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/times.h>

#define WEAK __attribute__((weak))
#define CURRENT_FOLDER (-100)

enum {
    UNLINKAT = 35,
    OPENAT = 56,
    CLOSE = 57,
    LLSEEK = 62,
    READ = 63,
    WRITE = 64,
    EXIT_GROUP = 94,
    KILL = 129,
    GETPID = 172,
    BRK = 214,
    GETRANDOM = 278,
    CLOCK_GETTIME64 = 403,
};

static long kernel(long number, long first, long second, long third, long fourth, long fifth) {
    register long a0 __asm__("a0") = first, a1 __asm__("a1") = second, a2 __asm__("a2") = third;
    register long a3 __asm__("a3") = fourth, a4 __asm__("a4") = fifth, a7 __asm__("a7") = number;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a7) : "memory");
    long result = a0;
    if (result >= 0 || result < -4095)
        return result;
    errno = -result;
    return -1;
}

#define CALL(number, a, b, c) kernel(number, (long)(a), (long)(b), (long)(c), 0, 0)

WEAK int read(int file, void *bytes, size_t size) {
    return CALL(READ, file, bytes, size);
}
WEAK int write(int file, const void *bytes, size_t size) {
    return CALL(WRITE, file, bytes, size);
}
WEAK int close(int file) {
    return CALL(CLOSE, file, 0, 0);
}
WEAK int unlink(const char *path) {
    return CALL(UNLINKAT, CURRENT_FOLDER, path, 0);
}
WEAK int getpid(void) {
    return CALL(GETPID, 0, 0, 0);
}
WEAK int kill(int process, int signal) {
    return CALL(KILL, process, signal, 0);
}
WEAK int getentropy(void *bytes, size_t size) {
    return CALL(GETRANDOM, bytes, size, 0) < 0 ? -1 : 0;
}

WEAK int open(const char *path, int flags, ...) {
    return kernel(OPENAT, CURRENT_FOLDER, (long)path, flags, 0666, 0);
}

WEAK long lseek(int file, long offset, int whence) {
    int64_t place;
    return kernel(LLSEEK, file, offset >> 31, offset, (long)&place, whence) < 0 ? -1 : place;
}

WEAK int gettimeofday(struct timeval *time, void *zone) {
    int64_t now[2];
    CALL(CLOCK_GETTIME64, 0, now, 0);
    *time = (struct timeval){now[0], (long)now[1] / 1000};
    return 0;
}

WEAK clock_t times(struct tms *used) {
    int64_t now[2];
    CALL(CLOCK_GETTIME64, 2, now, 0);
    *used = (struct tms){.tms_utime = (long)now[0] * 1000000 + (long)now[1] / 1000};
    return used->tms_utime;
}

WEAK void _exit(int status) {
    for (;;)
        CALL(EXIT_GROUP, status, 0, 0);
}

WEAK void *sbrk(ptrdiff_t size) {
    long old = CALL(BRK, 0, 0, 0);
    return CALL(BRK, old + size, 0, 0) == old + size ? (void *)old : (void *)-1;
}

static int put(char byte, FILE *stream) {
    return CALL(WRITE, stream == stderr ? 2 : 1, &byte, 1) == 1 ? (unsigned char)byte : EOF;
}

static int get(FILE *stream) {
    unsigned char byte;
    return CALL(READ, 0, &byte, 1) == 1 ? byte : _FDEV_EOF;
}

static FILE streams[] = {FDEV_SETUP_STREAM(NULL, get, NULL, _FDEV_SETUP_READ),
                         FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE),
                         FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE)};
WEAK FILE *const stdin = &streams[0];
WEAK FILE *const stdout = &streams[1];
WEAK FILE *const stderr = &streams[2];

/* `errno` is a thread's variable, so even one thread needs its copy of those. */
static void set_up_thread(void) {
    enum { PT_TLS = 7, HEADERS_AT = 7, COUNT_AT = 11 };
    extern const uint32_t __ehdr_start[];
    const struct {
        uint32_t type, offset, address, physical, file_size, size, flags, alignment;
    } *header = (const void *)((const char *)__ehdr_start + __ehdr_start[HEADERS_AT]);
    for (unsigned left = (uint16_t)__ehdr_start[COUNT_AT]; left; left--, header++) {
        if (header->type != PT_TLS)
            continue;
        void *copy = sbrk((header->size + 15) & -16);
        memcpy(copy, (const void *)header->address, header->file_size);
        __asm__ volatile("mv tp, %0" : : "r"(copy));
    }
}

extern int main(int argc, char **argv, char **envp);
extern void __libc_init_array(void);

__attribute__((used)) static void start(long *vector) {
    char **argv = (char **)(vector + 1);
    set_up_thread();
    __libc_init_array();
    exit(main(*vector, argv, argv + *vector + 1));
}

__asm__(".text\n.weak _start\n.type _start, @function\n_start:\n"
        ".option push\n.option norelax\nla gp, __global_pointer$\n.option pop\n"
        "mv a0, sp\ncall start\n");
