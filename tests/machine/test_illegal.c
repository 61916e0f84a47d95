/* Invalid instructions, which Unicorn may run or abort on, and code that runs out. */
#include <setjmp.h>
#include <stdio.h>
#include <sys/mman.h>

#include "support/recording.h"
#include "support/story.h"
#include "target/isa/x86/cpu.h"

static Run *run_main(const char *body, const char *flags) {
    g_autofree char *text = g_strdup_printf(".att_syntax\n.globl main\n.text\nmain:\n%s\n", body);
    return example_run("a.s", text, flags);
}

#ifdef __x86_64__
static sigjmp_buf after_fault;

static void on_fault(int signal) {
    siglongjmp(after_fault, signal);
}

/* Memory operands are at a null `rax`, so a valid instruction faults too, and changes nothing. */
static int signal_on_this_processor(uint8_t *page, const uint8_t *bytes, size_t size) {
    static const uint8_t clear_rax[] = {0x31, 0xc0};
    memcpy(page, clear_rax, sizeof clear_rax);
    memcpy(page + sizeof clear_rax, bytes, size);
    int signal = sigsetjmp(after_fault, 1);
    if (!signal)
        (__extension__(void (*)(void)) page)();
    return signal;
}

static void compare_forms(uint8_t *page, const uint8_t *start, size_t length) {
    const Arch *arch = target_default()->arch;
    for (unsigned form = 0; form < 16; form++) {
        uint8_t bytes[12] = {0};
        memcpy(bytes, start, length);
        bytes[length] = (form & 8 ? 0xc0 : 0) | (form & 7) << 3;
        bool is_refused = signal_on_this_processor(page, bytes, sizeof bytes) == SIGILL;
        if (x86_is_illegal(arch, bytes, sizeof bytes) != is_refused)
            g_error("%02x %02x %02x %02x", bytes[0], bytes[1], bytes[2], bytes[3]);
    }
}

static void test_locks_against_the_processor(void) {
    static const uint8_t prefixes[] = {0x0f, 0x26, 0x2e, 0x36, 0x3e, 0x64,
                                       0x65, 0x66, 0x67, 0xf0, 0xf2, 0xf3};
    uint8_t *page =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    g_assert_true(page != MAP_FAILED);
    struct sigaction catching = {.sa_handler = on_fault}, ill, segv;
    sigaction(SIGILL, &catching, &ill);
    sigaction(SIGSEGV, &catching, &segv);
    for (unsigned opcode = 0; opcode < 256; opcode++) {
        /* 0x82 is an opcode only in 32-bit code. */
        if (opcode >> 4 != 4 && opcode != 0x82 && !memchr(prefixes, (int)opcode, sizeof prefixes))
            compare_forms(page, (uint8_t[]){0xf0, opcode}, 2);
        /* AMD's processors take a lock before `verw`, and read it as cr8 in a move. */
        if (opcode != 0 && opcode != 0x20 && opcode != 0x22)
            compare_forms(page, (uint8_t[]){0xf0, 0x0f, opcode}, 3);
    }
    g_assert_cmpint(signal_on_this_processor(page, (uint8_t[]){0xff, 0xe8}, 2), ==, SIGILL);
    g_assert_cmpint(signal_on_this_processor(page, (uint8_t[]){0xff, 0xd8}, 2), ==, SIGILL);
    sigaction(SIGILL, &ill, NULL);
    sigaction(SIGSEGV, &segv, NULL);
    munmap(page, 4096);
}
#endif

static void assert_illegal_at(const char *body, const char *flags, StepNumber step) {
    g_test_message("%s", body);
    g_autoptr(Run) run = run_main(body, flags);
    recording_assert_signal(run, SIGILL, FAULT_ILLEGAL);
    g_assert_cmpuint(run->trace->step_count, ==, step);
}

static void test_in_the_example(void) {
    static const char *const encodings[] = {"0xff, 0xe8", "0xf0, 0x90", "0xf0, 0x38, 0",
                                            "0xf0, 0xa6", "0xf0, 0x0f, 0xab, 0xc0"};
    for (unsigned i = 0; i < G_N_ELEMENTS(encodings); i++) {
        g_autofree char *body = g_strdup_printf("nop; .byte %s; ret", encodings[i]);
        assert_illegal_at(body, "", 2);
    }
    if (recording_can_build("--arch i386"))
        assert_illegal_at("nop; .byte 0xf0, 0xa7; ret", "--arch i386 --aslr 1", 2);
}

#define ON_THE_STACK(bytes) "movl $" bytes ", -16(%rsp); lea -16(%rsp), %rax; jmp *%rax"

/* Nothing can know of these beforehand, so Unicorn 2.0 aborts on them. */
static void test_in_code_made_at_run_time(void) {
    assert_illegal_at(ON_THE_STACK("0xe8ff"), "--cflags=-zexecstack", 4);
    g_autoptr(Run) run = run_main(ON_THE_STACK("0xa6f090"), "--cflags=-zexecstack");
    if (run->trace->ending.kind == END_SIGNAL) {
        recording_assert_signal(run, SIGILL, FAULT_ILLEGAL);
    } else {
        recording_assert_cut_short(run, "invalid instruction", false);
        g_assert_cmpuint(run->trace->step_count, ==, 3);
    }
}

static void test_handler_and_rewriting(void) {
    g_autoptr(Run) handled = run_main("push %rax; mov $4, %edi; mov $out, %esi; call signal\n"
                                      ".byte 0xff, 0xe8\n"
                                      "out: push %rax; mov $7, %edi; call exit",
                                      "");
    recording_assert_exit(handled, 7);
    g_autoptr(Run) rewritten =
        run_main("mov $10, %eax; mov $main, %edi; mov $1, %esi; mov $7, %edx; syscall\n"
                 "movl $0x90c309b0, spot; jmp spot\n"
                 "spot: .byte 0xff, 0xe8, 0, 0",
                 "");
    recording_assert_exit(rewritten, 9);
}

static void test_abort_is_still_fatal(void) {
    if (g_test_subprocess())
        abort();
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_failed();
}

/* As on hardware, the zeros that follow are `add [rax], al`. */
static void test_missing_return(void) {
    static const struct {
        const char *body;
        StepNumber steps;
    } cases[] = {
        {"xor %eax, %eax", 2},
        {"xor %eax, %eax; jmp 1f + 40; 1:", 3},
        {"push %rax; xor %edi, %edi; call abs", 4},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Run) run = run_main(cases[i].body, "");
        recording_assert_signal(run, SIGSEGV, FAULT_READ);
        g_assert_cmpuint(run->trace->step_count, ==, cases[i].steps);
        g_autoptr(Lesson) story = story_of(run);
        g_assert_cmpuint(story_count_notes(story, "past the last"), ==, 1);
        g_assert_cmpuint(story_count(story, "library function"), ==, 0);
    }
}

#ifdef __x86_64__
static Run *run_linked_elsewhere(const char *path, const char *flags) {
    g_autofree char *program = g_strconcat(path, ".elf", NULL);
    const char *command[] = {"gcc", "-no-pie", "-Wl,-z,noexecstack", path, "-o", program, NULL};
    g_assert_true(g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                               NULL, NULL, NULL));
    Run *run = example_run_file(program, flags);
    g_assert_cmpint(remove(program), ==, 0);
    return run;
}

static void test_missing_return_in_an_elf(void) {
    static const char *const bodies[] = {"push %rax; xor %edi, %edi; mov %edi, %eax",
                                         "push %rax; xor %edi, %edi; call abs"};
    for (unsigned i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_autofree char *text = g_strdup_printf(".globl main\nmain: %s\n", bodies[i]);
        g_autoptr(Run) run = example_run_saved("a.s", text, "", run_linked_elsewhere);
        recording_assert_cut_short(run, "a `ret` is missing", false);
        g_assert_cmpuint(run->trace->step_count, ==, 3);
    }
}

/* `_fini` follows the last of the code directly, and `exit` calls it. */
static void test_exit_as_the_last_instruction(void) {
    g_autoptr(Run) run = example_run_saved(
        "a.s", ".globl main\n.balign 4\nmain: push %rax; mov $3, %edi; nop; call exit\n", "",
        run_linked_elsewhere);
    const Instruction *last = run->image->instructions->pdata[run->image->instructions->len - 1];
    g_assert_cmphex(image_symbol_address(run->image, "_fini"), ==, last->address + last->size);
    recording_assert_exit(run, 3);
}
#endif

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
#ifdef __x86_64__
    g_test_add_func("/illegal/locks-against-the-processor", test_locks_against_the_processor);
    g_test_add_func("/illegal/missing-return-in-an-elf", test_missing_return_in_an_elf);
    g_test_add_func("/illegal/exit-as-the-last-instruction", test_exit_as_the_last_instruction);
#endif
    g_test_add_func("/illegal/in-the-example", test_in_the_example);
    g_test_add_func("/illegal/in-code-made-at-run-time", test_in_code_made_at_run_time);
    g_test_add_func("/illegal/handler-and-rewriting", test_handler_and_rewriting);
    g_test_add_func("/illegal/abort-is-still-fatal", test_abort_is_still_fatal);
    g_test_add_func("/illegal/missing-return", test_missing_return);
    return g_test_run();
}
