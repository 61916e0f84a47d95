/* Real gdb follows the script, and must print what each scene shows. */
#include <signal.h>
#include <sys/wait.h>

#include "gdb/script.h"
#include "support/example.h"
#include "support/lockstep.h"
#include "support/real_cpu.h"
#include "support/recording.h"
#include "support/story.h"

static void wait_for_socket(const Launch *launch) {
    g_autofree char *path = g_build_filename(launch->folder, "gdb", NULL);
    for (unsigned tries = 0; !g_file_test(path, G_FILE_TEST_EXISTS); tries++) {
        g_assert_cmpuint(tries, <, 10000);
        g_usleep(2000);
    }
}

/* `commands` follow the script. */
static char *gdb_output(const Run *run, const Lesson *story, const char *commands) {
    g_autoptr(Launch) launch = launch_new(run);
    g_autoptr(GBytes) script = gdb_script_write(story, run->trace, &options_of(run)->run);
    g_autofree char *text = g_strdup_printf("%.*s%s", (int)g_bytes_get_size(script),
                                            (const char *)g_bytes_get_data(script, NULL), commands);
    g_autofree char *path = g_build_filename(launch->folder, "script", NULL);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
    GPid qemu = real_cpu_is_native(run->image->arch) ? 0 : real_cpu_spawn_qemu(launch);
    if (qemu)
        wait_for_socket(launch);
    const char *command =
        qemu ? "timeout 100 gdb-multiarch -nx -batch -iex 'set auto-solib-add off' "
               "-ex 'target remote ./gdb' -x script program"
             : "timeout 100 gdb -nx -batch -iex 'set auto-solib-add off' -x script program";
    g_auto(GStrv) words = NULL;
    g_shell_parse_argv(command, NULL, &words, NULL);
    char *output = NULL;
    g_autofree char *complaints = NULL;
    g_assert_true(g_spawn_sync(launch->folder, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                               &output, &complaints, NULL, NULL));
    if (qemu) {
        kill(qemu, SIGKILL);
        waitpid(qemu, NULL, 0);
    }
    if (strstr(complaints, "Error in sourced command file"))
        g_error("%s", complaints);
    return output;
}

static bool is_comparable(const Trace *trace, uint64_t value) {
    return !area_depends_on_library(trace_area(trace, value));
}

static const char *gdb_name(const Arch *arch, Register reg) {
    const char *name = arch->registers[reg].name;
    return reg == arch->fp && arch->gdb_fp_name ? arch->gdb_fp_name : name + (*name == '$');
}

/* Gives how many values it compared. */
static unsigned check_registers(const Trace *trace, const Scene *scene, const char *block) {
    unsigned count = 0;
    for (unsigned i = 0; i < scene->registers->len; i++) {
        const RegisterRow *row = &g_array_index(scene->registers, RegisterRow, i);
        const RegisterInfo *info = &trace->image->arch->registers[row->reg];
        if (!row->value || (info->bank != BANK_GENERAL && info->bank != BANK_PC) ||
            !is_comparable(trace, row->bits))
            continue;
        g_autofree char *start =
            g_strdup_printf("\n%s%c", gdb_name(trace->image->arch, row->reg),
                            g_str_equal(trace->image->arch->name, "mips") ? ':' : ' ');
        const char *line = strstr(block, start);
        g_assert_nonnull(line);
        g_assert_cmphex((uint32_t)g_ascii_strtoull(line + strlen(start), NULL, 16), ==,
                        (uint32_t)row->bits);
        count++;
    }
    return count;
}

static unsigned check_slots(const Trace *trace, const GArray *slots, const char *block) {
    unsigned count = 0;
    for (unsigned i = 0; slots && i < slots->len; i++) {
        const Slot *slot = &g_array_index(slots, Slot, i);
        uint64_t value = 0;
        memcpy(&value, slot->bytes, MIN(slot->size, sizeof value));
        if (!slot->value || (slot->size != 4 && slot->size != 8) ||
            slot->bytes_known != (1 << slot->size) - 1 || !is_comparable(trace, value))
            continue;
        g_autofree char *wanted =
            g_strdup_printf("0x%lx:\t0x%0*lx\n", slot->address, 2 * (int)slot->size, value);
        if (!strstr(block, wanted))
            g_error("gdb did not print %s in %s", wanted, block);
        count++;
    }
    return count;
}

static void check_run(const Run *run) {
    const Arch *arch = run->image->arch;
    if (!lockstep_is_possible(arch) ||
        !recording_needs(real_cpu_is_native(arch) ? "gdb" : "gdb-multiarch"))
        return;
    g_autoptr(Lesson) story = story_of(run);
    g_autofree char *output =
        gdb_output(run, story, "goto-step 0\nwhile $ss_next\nnext-step\nend\n");
    g_auto(GStrv) blocks = g_strsplit(output, "\nStep ", -1);
    g_assert_cmpuint(g_strv_length(blocks), ==, story->scenes->len + 1);
    g_autofree char *outline = recording_outline(run); /* exit never comes back to be looked at */
    unsigned count = 0;
    for (unsigned i = 0; i < story->scenes->len; i++) {
        const Scene *scene = story->scenes->pdata[i];
        g_autofree char *block = g_strconcat(blocks[i + 1], "\n", NULL);
        g_assert_cmpuint(g_ascii_strtoull(block, NULL, 10), ==, scene->number);
        if (!strstr(outline, ")exit.") || i + 1 < story->scenes->len)
            count += check_registers(run->trace, scene, block);
        for (unsigned k = 0; k < scene->stack->frames->len; k++)
            count += check_slots(run->trace, ((FrameView *)scene->stack->frames->pdata[k])->slots,
                                 block);
    }
    g_assert_cmpuint(count, >, 2 * story->scenes->len);
}

static void check_file(const char *path, const char *flags) {
    g_autoptr(Run) run = example_run_file(path, flags);
    check_run(run);
}

static void test_callbacks(const char *flags) {
    check_file("tests/machine/data/callbacks.c", flags);
}

static void test_jumps_and_signals(void) {
    check_file("tests/machine/data/jumps.c", "");
    check_file("tests/machine/data/signals.c", "");
}

static void test_canary(void) {
    check_file("tests/data/cases/canary.c", "--cflags -fstack-protector-strong");
}

static void test_chosen_steps(void) {
    g_autoptr(Run) run =
        example_run("a.c",
                    "int f(int n) { long a[40] = {0}; return n ? f(n - 1) + a[1] : 0; }"
                    "int main(void) { return f(5); }",
                    "--steps 'f#2:ready,f#5,end'");
    check_run(run);
}

static void test_text_stays_text(void) {
    g_autoptr(Run) run = example_run("a $arg0 quit\\.c",
                                     "int main(int n, char **v) { char s[] = \"$arg1\\nquit\\\\\"; "
                                     "int c = v[1][2]; return c + n; }",
                                     "-- 'a\nquit $(exit)'");
    check_run(run);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    recording_add_for_each_arch("/gdb-script/callbacks", test_callbacks);
    g_test_add_func("/gdb-script/jumps-and-signals", test_jumps_and_signals);
    g_test_add_func("/gdb-script/canary", test_canary);
    g_test_add_func("/gdb-script/chosen-steps", test_chosen_steps);
    g_test_add_func("/gdb-script/text-stays-text", test_text_stays_text);
    return g_test_run();
}
