/* Assembly as students write it for the classroom simulators. What each prints is worked out by
 * hand, from the simulators' manuals. */
#include <signal.h>

#include "support/example.h"
#include "support/recording.h"
#include "support/scratch.h"

#define RV32 "--arch riscv32"
#define MIPS "--arch mips"
#define PRINT(service) "li $v0, " #service "\nsyscall\n"

typedef struct {
    const char *name, *flags, *text;
    const char *input, *output;
    const char *simulator;
    int status;
} Case;

// clang-format off
static const Case cases[] = {
    {"venus", RV32,
     ".data\nmsg: .asciiz \"n=\"\n.text\nla a1 msg\naddi a0 x0 4\necall\n"
     "addi a0 x0 1\nli a1 -7\necall\nli a0 11\nli a1 '#'\necall\nli a0 17\nli a1 3\necall\n",
     NULL, "n=-7#", "Venus", 3},
    {"rv64", "--arch riscv64", "li a0, 0x123456789\nli a7, 1\necall\n", NULL, "4886718345", "RARS", 0},
    {"dialect-implies-arch", "--dialect Venus", "li a1, 5\njal f\nli a0, 10\necall\nf: li a0, 1\nj g\ng: ecall\nret\n",
     NULL, "5", "Venus", 0},
    {"macros", RV32,
     ".eqv PRINT 1\n.eqv COUNT t1\n"
     ".macro show (%x)\n li a7, PRINT\n add a0, zero, %x\n ecall\n.end_macro\n"
     ".macro say %s\n.data\ntext: .string %s\n.text\n la a0, text\n li a7, 4\n ecall\n.end_macro\n"
     "main: li COUNT, 9\n SUBI COUNT, COUNT, 2\n show(COUNT)\n say(\", a; b\")\n say \"!\"\n show (3)\n",
     NULL, "7, a; b!3", "RARS", 0},
    {"data", RV32,
     ".data\ns: .asciz \"ab\"\nw:\n .word 1, 2\n 3 4\nz: .word 5:3\n.text\n"
     "la a0, w\nli a7, 34\necall\nli a7, 1\nlw a0, w + 12\necall\nla t0, z\nlw a0, 8 (t0)\necall\n"
     "li t1, 6\nsw t1, z, t2\nlw a0, (t0)\necall\n",
     NULL, "0x10010004456", "RARS", 0},
    {"input", RV32,
     ".data\nbuffer: .space 8\n.text\nli a7, 5\necall\naddi a0, a0, 1\nli a7, 1\necall\n"
     "la a0, buffer\nli a1, 4\nli a7, 8\necall\nli a7, 4\necall\nli a7, 12\necall\nli a7, 11\necall\n",
     " 41\r\nhello\nx", "42helx", "RARS", 0},
    {"floats", RV32,
     ".data\nf: .float 0.1\nd: .double 1e10, 250\n.text\nflw fa0, f, t0\nli a7, 2\necall\n"
     "li a7, 3\nfld fa0, d, t0\necall\nfld fa0, d+8, t0\necall\nli a7, 7\necall\n"
     "fadd.d fa0, fa0, fa0\nli a7, 3\necall\n",
     "1.25\n", "0.11.0E10250.02.5", "RARS", 0},
    {"heap", RV32,
     "li a0, 5\nli a7, 9\necall\nmv s0, a0\nli a0, 4\necall\nsw s0, 0(a0)\nsub a0, a0, s0\n"
     "li a7, 1\necall\nli a0, 2\nli a7, 93\necall\n",
     NULL, "8", "RARS", 2},
    {"starts-at-main", RV32, "f: li a0, 1\nret\nmain: li a0, 2\nli a7, 1\necall\n", NULL, "2", "RARS", 0},
    {"starts-at-top", RV32, "jal main\nli a7, 1\necall\nli a7, 10\necall\nmain: li a0, 8\nret\n",
     NULL, "8", "RARS", 0},
    {"saved-on-windows", RV32, "\xef\xbb\xbf# sum\r\nmain:\tli\ta0, 5\r\n\tli\ta7, 1\r\n\tecall", NULL, "5", "RARS", 0},
    {"linux", RV32, ".globl _start\n_start: li a0, 4\nli a7, 93\necall\n", NULL, "", NULL, 4},
    {"library", "--arch riscv64",
     "main: addi sp, sp, -16\nsd ra, 8(sp)\nla a0, s\ncall puts\nld ra, 8(sp)\naddi sp, sp, 16\n"
     "li a0, 0\nret\n.data\ns: .string \"hi\"\n",
     NULL, "hi\n", NULL, 0},
    {"mars-division", MIPS,
     "li $t0, -17\nli $t1, 5\ndiv $t0, $t1\nmflo $a0\n" PRINT(1) "mfhi $a0\n" PRINT(1)
     "rem $a0, $t0, 7\n" PRINT(1) "div $a0, $t0, $9\n" PRINT(1) "abs $a0, $t0\n" PRINT(1)
     "divu $a0, $t1, 1\n" PRINT(17),
     NULL, "-3-2-3-317", "MARS", 5},
    {"mars-no-delay-slots", MIPS,
     ".eqv N 3\n.data\ns: .asciiz \"a\"\nlist: .word 4, 5, 6\n.text\n"
     "loop: sll $t1, $t0, 2\nlw $a0, list($t1)\njal show\naddi $t2, $zero, 1\nlw $t0, count\n"
     "subi $t0, $t0, -1\nsw $t0, count\nblt $t0, N, loop\nli $a0, 0\nbeq $t0, 3, end\nli $a0, 9\n"
     "end: " PRINT(1) PRINT(10) "show: " PRINT(1) "jr $ra\nli $a0, 7\n.data\ncount: .word 0\n",
     NULL, "4560", "MARS", 0},
    {"filled-delay-slots", MIPS,
     ".set noreorder\nmain: li $s0, 2\nloop: bnez $s0, loop\naddi $s0, $s0, -1\njal show\nmove $a0, $s0\n"
     "move $a0, $s0\nbeql $s0, $zero, main\nli $a0, 8\nbnezl $s0, next\naddi $a0, $a0, 5\nli $a0, 9\n"
     "next: la $t1, .Llast\njr $t1\nli $t1, 3\n.Llast: b inside\nadd $a0, $a0, $t1\nb main\n"
     "inside: sll $a0, $a0, 1\n" PRINT(1) PRINT(10) "show: " PRINT(1) "jr $ra\nli $v0, 0\n",
     NULL, "-114", "MARS", 0},
    {"mars-floats", MIPS,
     ".data\nf: .float 0.25\n.text\nl.s $f1, f\n" PRINT(6) "c.lt.s $f1, $f0\nbc1f end\n"
     "add.s $f12, $f0, $f1\n" PRINT(2) "cvt.d.s $f12, $f1\n" PRINT(3) "end:\n",
     "1.5\n", "1.750.25", "MARS", 0},
    {"mars-wide-constants", MIPS,
     "ADDI $a0, $zero, 100000\nandi $a0, $a0, -16\nori $a0, 0x30000\nsubi $a0, $a0, 70000\n" PRINT(1)
     "slti $t0, $a0, 200000\nmulu $a0, $a0, $t0\n" PRINT(1)
     "lui $t0, %hi(x)\naddiu $t0, $t0, %lo(x)\nlw $a0, ($t0)\n" PRINT(1) ".data\nx: .word 3\n",
     NULL, "1610721610723", "MARS", 0},
    {"mars-condition-bits", MIPS,
     ".data\nf: .float 1, 2\n.text\nl.s $f0, f\nl.s $f1, f+4\nc.lt.s 1, $f0, $f1\nc.eq.s $f0, $f1\n"
     "li $t0, 5\nbc1f 1, end\nbc1t end\nmovt $a0, $t0, 1\n" PRINT(1) "li $t0, 6\nmovt $a0, $t0\n"
     PRINT(1) "end:\n",
     NULL, "55", "MARS", 0},
    {"spim-constants", "--dialect spim",
     "SIZE = 4\nSTEP=2\n.extern total 4\nmain: li $t0, SIZE\naddi $t0, $t0, STEP\nsw $t0, total\n"
     "lw $a0, total\n" PRINT(1) "j $ra\n",
     NULL, "6", "SPIM", 0},
    {"venus-distances", RV32,
     "addi t0, x0, 3\naddi a1, a1, 5\naddi t0, t0, -1\nbne t0, x0, -8\njal x0, 8\nli a1, 0\n"
     "li a0, 1\necall\n",
     NULL, "15", "Venus", 0},
    {"spim", "--dialect spim", ".globl main\nmain: li.s $f12, 1.5\n" PRINT(2) "jr $ra\n",
     NULL, "1.50000000", "SPIM", 0},
    {"mips-library", MIPS,
     "main: addiu $sp, $sp, -24\nsw $ra, 20($sp)\nla $a0, s\njal puts\nlw $ra, 20($sp)\n"
     "addiu $sp, $sp, 24\nli $v0, 0\njr $ra\n.data\ns: .asciiz \"hi\"\n",
     NULL, "hi\n", NULL, 0},
};
// clang-format on

static void test_case(const void *data) {
    const Case *test = data;
    if (!recording_can_build(test->flags) || !recording_needs_compiler("riscv32"))
        return;
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "input", test->input ? test->input : "");
    g_autofree char *flags = g_strdup_printf("%s --stdin '%s/input'", test->flags, scratch->folder);
    g_autoptr(Run) run = example_run("homework.s", test->text, flags);
    recording_assert_exit(run, test->status);
    g_assert_cmpstr(run->trace->out->str, ==, test->output);
    g_assert_cmpstr(run->image->simulator ? run->image->simulator->name : NULL, ==,
                    test->simulator);
    g_assert_cmpuint(run->analysis->events->len, ==, 0);
}

static void test_lines_as_written(void) {
    if (!recording_needs_compiler("riscv32"))
        return;
    g_autoptr(Run) run = example_run_file("tests/compile/data/classroom_riscv32.s", RV32);
    g_assert_cmpstr(run->trace->out->str, ==, "sum: 10");
    g_assert_cmpuint(run->analysis->events->len, ==, 0);
    const char *const lines[] = {"la a0, label", "li a7, 4",   "ecall",
                                 "li a0, 4",     "jal sum_to", "beqz a0, done"};
    g_autoptr(Cursor) cursor = cursor_new(run->trace);
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        cursor_apply(cursor);
        g_autofree char *text =
            image_format_instruction(run->image, cursor_peek(cursor)->instruction, SYNTAX_INTEL);
        g_assert_cmpstr(text, ==, lines[i]);
    }
}

static void test_typed_data(void) {
    if (!recording_needs_compiler("riscv32"))
        return;
    g_autoptr(Run) run = example_run("a.s",
                                     ".data\nx: .float 1\nlist:\n.word 1, 2\n.word 3\nmixed: .word "
                                     "1\n.half 2, 3\nlink: .word x\n.text\nnop\n",
                                     RV32);
    g_autoptr(GString) types = g_string_new(NULL);
    for (unsigned i = 0; i < run->image->globals->len; i++) {
        const Variable *global = run->image->globals->pdata[i];
        g_string_append_printf(types, "%s;", global->type ? global->type->name : "");
    }
    g_assert_cmpstr(types->str, ==, "float;int[3];;;");
}

static void assert_refused(const char *text, const char *flags, const char *part) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "homework.s", text);
    const char *message = scratch_refusal(scratch, "homework.s %s", flags);
    if (!strstr(message, part))
        g_assert_cmpstr(message, ==, part);
}

static void test_refusals(void) {
    if (!recording_needs_compiler("riscv32"))
        return;
    assert_refused("li t0, 10\nmv a7, t0\necall\n", RV32, "--dialect: rars, venus or gnu");
    assert_refused("nop\n", RV32 " --dialect spim", "choose rars, venus or gnu");
    assert_refused("nop\n\nfoo a0\n", RV32, "homework.s:3:");
    assert_refused(".macro m\nm\nm\n.end_macro\nm\n", RV32, "homework.s:5: this line expands");
    assert_refused("main: li a0, 1\n", "", "give --arch riscv32");
}

static void test_stops(void) {
    if (!recording_needs_compiler("riscv32"))
        return;
    g_autoptr(Run) reads = recording_of("a.s", "li a7, 5\necall\n", RV32);
    recording_assert_cut_short(reads, "--stdin", false);
    g_autoptr(Run) plays = recording_of("a.s", "li a7, 31\necall\n", RV32);
    recording_assert_cut_short(plays, "service 31", false);
    g_autoptr(Run) strays = recording_of("a.s", "li a7, 4\necall\n", RV32);
    recording_assert_signal(strays, SIGSEGV, FAULT_READ);
}

static void test_mips_stops(void) {
    if (!recording_needs_compiler("mips"))
        return;
    g_autoptr(Run) filled = recording_of("a.s", ".set noreorder\nb end\nb end\nend: nop\n", MIPS);
    recording_assert_cut_short(filled, "delay slot", false);
    g_autoptr(Run) overflows = recording_of("a.s", "li $t0, 0x7fffffff\naddi $t0, $t0, 1\n", MIPS);
    recording_assert_signal(overflows, SIGFPE, FAULT_NONE);
    g_autoptr(Run) divides = recording_of("a.s", "div $t0, $t1, $t2\n", MIPS);
    recording_assert_signal(divides, SIGFPE, FAULT_DIVIDE);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/classroom/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_case);
    }
    g_test_add_func("/classroom/lines-as-written", test_lines_as_written);
    g_test_add_func("/classroom/typed-data", test_typed_data);
    g_test_add_func("/classroom/refusals", test_refusals);
    g_test_add_func("/classroom/stops", test_stops);
    g_test_add_func("/classroom/mips-stops", test_mips_stops);
    return g_test_run();
}
