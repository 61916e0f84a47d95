/* Where Unicorn differs from hardware, and faults. Expected values are the processor manuals'. */
#include <signal.h>

#include "support/recording.h"

static Run *run_x86(const char *body, const char *flags) {
    g_autofree char *text =
        g_strdup_printf(".intel_syntax noprefix\n.globl main\n.text\nmain:\n%s\n ret\n", body);
    return recording_of("a.s", text, flags);
}

/* Peeks at the first record of an instruction with this mnemonic. */
static Cursor *cursor_at(const Run *run, const char *mnemonic) {
    Cursor *cursor = cursor_new(run->trace);
    for (const Record *record; (record = cursor_peek(cursor)); cursor_apply(cursor))
        if (record->kind != RECORD_ENTRY && strstr(record->instruction->mnemonic, mnemonic))
            return cursor;
    g_error("%s did not run", mnemonic);
}

static void assert_faults_at(const Run *run, const char *mnemonic) {
    g_autoptr(Cursor) cursor = cursor_at(run, mnemonic);
    const Record *record = cursor_peek(cursor);
    g_assert_cmpint(record->outcome, ==, OUTCOME_FAULTED);
    g_assert_cmpuint(record->step, ==, run->trace->step_count);
    g_assert_cmpuint(record->change_count + record->access_count, ==, 0);
    g_assert_cmphex(record->next_pc, ==, record->instruction->address);
}

static void test_faults(void) {
    static const struct {
        const char *body, *mnemonic;
        int signal;
        Fault fault;
    } cases[] = {
        {"cli", "cli", SIGSEGV, FAULT_PRIVILEGED},
        {"in al, 0x60", "in", SIGSEGV, FAULT_PRIVILEGED},
        {"hlt", "hlt", SIGSEGV, FAULT_PRIVILEGED},
        {"int 0x21", "int", SIGSEGV, FAULT_PRIVILEGED},
        {"ud2", "ud2", SIGILL, FAULT_ILLEGAL},
        {"nop; .byte 0xff, 0xe8", "(bad)", SIGILL, FAULT_ILLEGAL},
        {"jmp 1f; 1: .byte 0xff, 0xd8", "(bad)", SIGILL, FAULT_ILLEGAL},
        {"jmp data; data: .byte 6", "(bad)", SIGILL, FAULT_ILLEGAL},
        {"int3", "int3", SIGTRAP, FAULT_NONE},
        {"xor ecx, ecx; div ecx", "div", SIGFPE, FAULT_DIVIDE},
        {"movaps [rsp-16], xmm0", "movaps", SIGSEGV, FAULT_MISALIGNED},
        {"add eax, [0]", "add", SIGSEGV, FAULT_READ},
        {"popcnt eax, [0]", "popcnt", SIGSEGV, FAULT_READ},
        {"inc dword ptr [main]", "inc", SIGSEGV, FAULT_WRITE},
        {"mov rax, 0x4141414141414141; push rax", "ret", SIGSEGV, FAULT_BAD_TARGET},
        {"mov rax, 0x4141414141414141; call rax", "call", SIGSEGV, FAULT_BAD_TARGET},
        {"mov rbp, 0x4141414141414141; leave", "leave", SIGBUS, FAULT_READ},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i].body);
        g_autoptr(Run) run = run_x86(cases[i].body, "");
        recording_assert_signal(run, cases[i].signal, cases[i].fault);
        assert_faults_at(run, cases[i].mnemonic);
    }
}

static void test_results(void) {
    static const struct {
        const char *body;
        int status;
    } cases[] = {
        /* The carry and zero flags of a shift of memory by cl. */
        {"mov dword ptr [rsp-4], 0x80000000; mov cl, 1; xor eax, eax; shl dword ptr [rsp-4], cl;"
         "setz al; adc al, al",
         3},
        {"mov dword ptr [rsp-4], -3; mov cl, 1; xor eax, eax; sar dword ptr [rsp-4], cl;"
         "sets al; adc al, al",
         3},
        {"mov cl, 0; xor eax, eax; stc; shr qword ptr [rsp-8], cl; setc al", 1},
        {"mov rax, -1; stc; popcnt rax, rax; adc eax, 0", 64},
        {"mov rcx, -1; popcnt eax, ecx", 32},
        {"mov word ptr [rsp-2], 0x107; mov eax, 0x100ff; popcnt ax, [rsp-2]; mov ecx, eax; shr "
         "ecx, 16; add eax, ecx",
         5},
        {"xor ecx, ecx; or eax, 1; popcnt edx, ecx; setz al", 1},
        {"fnstcw [rsp-2]; movzx eax, byte ptr [rsp-1]", 0x03},
        {"stmxcsr [rsp-4]; movzx eax, byte ptr [rsp-3]", 0x1f},
        {"nop; nop; nop; rdtsc; add eax, edx", 3},
        {"mov eax, 7; movd xmm0, eax; pmulld xmm0, xmm0; pxor xmm1, xmm1; pshufb xmm0, xmm1;"
         "pextrb eax, xmm0, 9",
         49},
        {"mov eax, 39; syscall; lea rax, [rip]; sub rax, rcx", 7},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i].body);
        g_autoptr(Run) run = run_x86(cases[i].body, "");
        recording_assert_exit(run, cases[i].status);
    }
}

static void test_unsupported(void) {
    g_autoptr(Run) vex = run_x86("nop; vaddps xmm0, xmm1, xmm2", "");
    recording_assert_cut_short(vex, "`vaddps`", false);
    g_assert_cmpuint(vex->trace->step_count, ==, 1);
    g_autoptr(Run) foreign = run_x86("mov eax, 1; int 0x80", "");
    recording_assert_cut_short(foreign, "`int 0x80`", false);
}

static void assert_accesses(const Run *run, const char *mnemonic, const char *expected) {
    g_autoptr(Cursor) cursor = cursor_at(run, mnemonic);
    const Record *record = cursor_peek(cursor);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < record->access_count; i++)
        g_string_append_printf(text, "%c%lx/%u ", record->accesses[i].is_write ? 'w' : 'r',
                               record->accesses[i].address, record->accesses[i].size);
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_one_access_for_an_operand(void) {
    g_autoptr(Run) run =
        run_x86("movups [rsp-24], xmm0; add [rsp-10], rax; movdqu xmm1, [rsp-13];"
                "lea rdi, [rsp-200]; mov ecx, 20; rep stosq;"
                "lea rsi, [rsp-100]; lea rdi, [rsp-300]; mov ecx, 5; std; rep movsb;"
                "cld",
                "");
    g_assert_cmpuint(run->trace->step_count, ==, 13);
    assert_accesses(run, "movups", "w7ffcfff0/16 ");
    assert_accesses(run, "add", "r7ffcfffe/8 w7ffcfffe/8 ");
    assert_accesses(run, "movdqu", "r7ffcfffb/16 ");
    assert_accesses(run, "stos", "w7ffcff40/160 ");
    assert_accesses(run, "movsb", "r7ffcffa0/5 w7ffcfed8/5 ");
}

static void test_misaligned_library_call(void) {
    /* printf saves the vector registers with movaps when al says that they hold arguments. */
    g_autoptr(Run) run = run_x86(
        "lea rdi, [rip+format]; mov eax, 1; call printf\n.data\nformat: .asciz \"%f\"\n.text", "");
    recording_assert_signal(run, SIGSEGV, FAULT_MISALIGNED);
    g_autofree char *outline = recording_outline(run);
    g_assert_cmpstr(outline, ==, "start printf!");
}

static void test_arm64(void) {
    if (!recording_needs_compiler("arm64"))
        return;
    g_autoptr(Run) run = recording_of(
        "a.s", ".globl main\nmain: stp x0, x1, [sp, -16]!\n sub sp, sp, 8\n str x0, [sp]\n ret\n",
        "--arch arm64");
    recording_assert_signal(run, SIGBUS, FAULT_MISALIGNED);
    assert_faults_at(run, "str");
    assert_accesses(run, "stp", "w7ffcfff0/8 w7ffcfff8/8 ");
    g_autoptr(Run) odd = recording_of(
        "a.s", ".globl main\nmain: ldr x30, =0x4141414141414141\n ret\n", "--arch arm64");
    recording_assert_signal(odd, SIGBUS, FAULT_MISALIGNED);
}

static void test_bad_pointers(const char *flags) {
    g_autoptr(Run) null = recording_of("a.c", "void (*f)(void); int main(void) { f(); }", flags);
    recording_assert_signal(null, SIGSEGV, FAULT_FETCH_UNMAPPED);
    g_autoptr(Run) literal = recording_of(
        "a.c",
        "#include <string.h>\nchar *s = \"abc\", *t = \"x\"; int main(void) { strcpy(s, t); }",
        flags);
    recording_assert_signal(literal, SIGSEGV, FAULT_WRITE);
    g_assert_cmpint(trace_area(literal->trace, literal->trace->ending.address), ==, AREA_IMAGE);
}

static void test_stack_code(const char *flags) {
    if (recording_mips_lacks(flags, "a stack that cannot be executed"))
        return;
    const char *text = "#include <string.h>\nint seven(void) { return 7; }\nint main(void) {"
                       "int code[16]; memcpy(code, seven, 32); return ((int (*)(void))code)(); }";
    g_autoptr(Run) refused = recording_of("a.c", text, flags);
    recording_assert_signal(refused, SIGSEGV, FAULT_FETCH_PROTECTED);
    g_assert_cmpint(trace_area(refused->trace, refused->trace->ending.address), ==, AREA_STACK);
    g_autofree char *all_flags = g_strconcat(flags, " --cflags '-z execstack'", NULL);
    g_autoptr(Run) allowed = recording_of("a.c", text, all_flags);
    recording_assert_exit(allowed, 7);
    g_assert_cmpuint(allowed->trace->instruction_count, >, allowed->image->instructions->len);
}

static void test_code_that_changes(const char *flags) {
    g_autoptr(Run) run =
        recording_of("a.c",
                     "#include <string.h>\n#include <sys/mman.h>\n"
                     "int two(void) { return 2; } int five(void) { return 5; } int main(void) {"
                     "int (*code)(void) = mmap(0, 64, 7, MAP_PRIVATE | MAP_ANON, -1, 0);"
                     "volatile int n = 32; memcpy(code, two, n); int first = code(); memcpy(code, "
                     "five, n); return first * code(); }",
                     flags);
    recording_assert_exit(run, 10);
    g_autofree char *outline = recording_outline(run);
    g_assert_cmpstr(outline, ==, "start mmap memcpy memcpy");
}

static void test_stack_size(const char *flags) {
    g_autoptr(Run) run = recording_of(
        "a.c",
        "int f(int n) { char a[4000]; a[0] = n; return f(n + 1) + a[0]; } int main() { f(0); }",
        flags);
    recording_assert_signal(run, SIGSEGV, FAULT_STACK_OVERFLOW);
    g_assert_cmpuint(trace_main_stack(run->trace).end - trace_main_stack(run->trace).start, ==,
                     8 << 20);
    g_assert_cmpuint(trace_main_stack(run->trace).start - run->trace->ending.address, <=, 4096);
}

static void test_canary(const char *flags) {
    g_autofree char *all_flags = g_strconcat(flags, " --cflags -fstack-protector-all", NULL);
    g_autoptr(Run) run = recording_of("a.c",
                                      "#include <string.h>\nint n = 24; int main(void) {"
                                      "char a[8]; memset(a, 'A', n); return a[0]; }",
                                      all_flags);
    recording_assert_signal(run, SIGABRT, FAULT_NONE);
    g_assert_nonnull(strstr(run->trace->err->str, "stack smashing detected"));
    g_assert_true(run->trace->canary && run->trace->canary % 256 == 0);

    bool was_stored = false;
    g_autoptr(Cursor) cursor = cursor_new(run->trace);
    for (const Record *record; (record = cursor_peek(cursor)); cursor_skip(cursor))
        was_stored |= record->access_count && record->accesses->size == run->image->arch->word &&
                      !memcmp(record->accesses->bytes, &run->trace->canary, record->accesses->size);
    g_assert_true(was_stored);
}

static void test_library_returns_to_smashed_address(void) {
    g_autoptr(Run) run = run_x86("mov rdi, rsp; mov esi, 0x41; mov edx, 6; jmp memset", "");
    recording_assert_signal(run, SIGSEGV, FAULT_FETCH_UNMAPPED);
    g_assert_cmphex(run->trace->ending.address, ==, 0x414141414141);
    g_autofree char *outline = recording_outline(run);
    g_assert_cmpstr(outline, ==, "start memset~");
}

static void test_bare_start(void) {
    g_autoptr(Run) run =
        recording_of("a.s",
                     ".intel_syntax noprefix\n.globl _start\n_start:\n"
                     "mov edi, 1; mov rsi, [rsp+16]; mov edx, 2; mov eax, 1; syscall\n"
                     "mov rdi, [rsp]; mov eax, 60; syscall\n",
                     "-- hi");
    recording_assert_exit(run, 2);
    g_assert_cmpstr(run->trace->out->str, ==, "hi");
    g_assert_cmphex(run->trace->argv, ==, 0x7ffd0008);
    g_autofree char *outline = recording_outline(run);
    g_assert_cmpstr(outline, ==, "start write exit.");

    g_autoptr(Run) unfinished = recording_of("a.s", ".globl _start\n_start: nop\n", "");
    recording_assert_signal(unfinished, SIGSEGV, FAULT_READ);
}

static void test_listing(void) {
    g_autoptr(Run) run =
        recording_of("a.lst", "0x1000 push rbp\n0x1001 mov eax, 300\n0x1006 pop rbp\n0x1007 ret\n",
                     "--stack 0x9000");
    recording_assert_exit(run, 300);
    g_autoptr(Cursor) cursor = cursor_at(run, "push");
    g_assert_cmphex(cursor_registers(cursor)[run->image->arch->fp], ==, 0x9000);

    g_autoptr(Run) gap = recording_of("a.lst", "0x1000 push rbp\n0x1001 call 0x2000\n", "");
    recording_assert_cut_short(gap, "0x2000", false);
    g_assert_cmpuint(gap->trace->step_count, ==, 2);
    g_autoptr(Run) data = recording_of("a.lst", "0x1000 mov eax, DWORD PTR [0x604000]\n", "");
    recording_assert_cut_short(data, "0x604000", false);
    g_autoptr(Run) near = recording_of("a.lst", "0x1000 mov eax, DWORD PTR [0x1010]\n", "");
    recording_assert_cut_short(near, "0x1010", false);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/processor/faults", test_faults);
    g_test_add_func("/processor/results", test_results);
    g_test_add_func("/processor/unsupported", test_unsupported);
    g_test_add_func("/processor/one-access-for-an-operand", test_one_access_for_an_operand);
    g_test_add_func("/processor/misaligned-library-call", test_misaligned_library_call);
    g_test_add_func("/processor/arm64", test_arm64);
    g_test_add_func("/processor/smashed-library-return", test_library_returns_to_smashed_address);
    g_test_add_func("/processor/bare-start", test_bare_start);
    g_test_add_func("/processor/listing", test_listing);
    recording_add_for_each_arch("/processor/bad-pointers", test_bad_pointers);
    recording_add_for_each_arch("/processor/stack-code", test_stack_code);
    recording_add_for_each_arch("/processor/code-that-changes", test_code_that_changes);
    recording_add_for_each_arch("/processor/stack-size", test_stack_size);
    recording_add_for_each_arch("/processor/canary", test_canary);
    return g_test_run();
}
