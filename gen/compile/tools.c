/* Running one tool for a build, and passing on what it says. */
#include <errno.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "compile/build.h"
#include "compile/sandbox.h"

void command_add(GPtrArray *command, ...) {
    va_list words;
    va_start(words, command);
    for (const char *word; (word = va_arg(words, const char *));)
        g_ptr_array_add(command, g_strdup(word));
    va_end(words);
}

void command_add_words(GPtrArray *command, const char *words) {
    g_auto(GStrv) split = g_strsplit(words ? words : "", " ", -1);
    for (char **word = split; *word; word++)
        command_add(command, *word, NULL);
}

bool build_prepare_tools(Build *build, const char *cc, GError **error) {
    if (!build->paths->unconfined && !sandbox_is_available())
        return error_set(error, "this kernel has no Landlock, so an example could read any of your "
                                "files; if you trust the examples, pass --unconfined");
    build_find_readable(build);
    return (build->toolchain = toolchain_find(build->program->target, cc, error)) &&
           (build->workspace = workspace_new(error));
}

GPtrArray *build_compiler_command(const Build *build) {
    GPtrArray *command = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    command_add(command, build->toolchain->compiler, build->toolchain->target_flag, NULL);
    command_add_words(command, build->toolchain->machine_flags);
    command_add_words(command, build->toolchain->search_flags);
    return command;
}

/* Tools name files from the first input's folder. An editor needs the path that the user gave. */
static void append_message(Build *build, const char *line) {
    g_autofree char *folder = g_path_get_dirname(build->options->inputs[0]);
    size_t name_length = strcspn(line, ":");
    g_autofree char *name = g_strndup(line, name_length);
    g_autofree char *path = build_path(build, name);
    bool names_file =
        line[name_length] && *line != '/' && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autofree char *placed = names_file && strcmp(folder, ".") != 0
                                  ? g_build_filename(folder, line, NULL)
                                  : g_strdup(line);
    g_autofree char *shown = text_printable(g_strdelimit(placed, "\t", ' '));
    g_string_append_printf(build->messages, "%s%s", build->messages->len ? "\n" : "", shown);
}

/* A listing's instructions are assembled twice, and each can draw two errors. */
static bool is_repeated(char *const *lines, size_t index) {
    for (size_t back = 1; back <= MIN(index, 2); back++)
        if (strstr(lines[index], ": Error: ") && strcmp(lines[index], lines[index - back]) == 0)
            return true;
    return false;
}

static void append_messages(Build *build, GString *said) {
    const char *pattern =
        "^.*(: Assembler messages|In function '__wrap_main'):\n|^collect2: .*\n|" TOOL_WORKSPACE
        "/[^:\\s]*: ?|^\\{standard input\\}: ?|" TOOL_FOLDER "/(\\./)?|^(\\./)+|" NASM_FOLDER "//";
    g_autoptr(GRegex) noise = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *clean = g_regex_replace_literal(noise, said->str, -1, 0, "", 0, NULL);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(clean), "\n", -1);
    for (size_t i = 0; lines[i] && i < LIMIT_COMPILER_LINES; i++)
        if (!is_repeated(lines, i))
            append_message(build, lines[i]);
}

static bool explain_failure(const Build *build, const ToolRun *run, GError **error) {
    const char *said = run->err->str;
    const char *shown = build->messages->str;
    if (strstr(said, "out of memory") || strstr(said, "memory exhausted"))
        return error_set(error,
                         "the compiler ran past the limit of %llu MiB of memory; look for a "
                         "macro or an #include that never ends",
                         LIMIT_COMPILER_MEMORY / MIB);
    if (strstr(said, "File size limit exceeded") ||
        (WIFSIGNALED(run->status) && WTERMSIG(run->status) == SIGXFSZ))
        return error_set(error, "the program is past the limit of %llu MiB; make its data smaller",
                         LIMIT_INPUT_SIZE / MIB);
    if (strstr(said, "undefined reference to `main'"))
        return error_set(error,
                         "%s has no main; add one, or walk through one call with "
                         "--entry 'f(3, 4)'",
                         build->options->inputs[0]);
    const char *refusal = run->ruleset >= 0 ? build_find_refusal(build, said) : NULL;
    if (refusal)
        return error_set(error, "%s\n%s", shown, refusal);
    if (strstr(said, "Permission denied") && run->ruleset >= 0)
        return error_set(error,
                         "%s\nthe compiler reads only the project's files that the example names "
                         "in full; to let it read this one, give its path to --allow",
                         shown);
    if (!*shown)
        return error_set(error, "%s failed without a message; check that it works",
                         run->arguments[0]);
    return error_set(error, "%s", shown);
}

bool build_run_with_input(Build *build, GPtrArray *command, const GString *input, GString *output,
                          GError **error) {
    g_autoptr(GString) ignored = g_string_new(NULL);
    g_autoptr(GString) said = g_string_new(NULL);
    ToolRun run = {.arguments = (char **)command->pdata,
                   .folder = build->folder,
                   .ruleset = -1,
                   .in = input,
                   .out = output ? output : ignored,
                   .err = said};
    size_t output_before = run.out->len;
    if (!build->paths->unconfined && sandbox_is_available()) {
        run.ruleset = sandbox_new(run.arguments[0], build->readable, build->workspace->folder);
        if (run.ruleset < 0)
            return error_set(error,
                             "cannot confine the compiler: %s; if you trust the example, "
                             "pass --unconfined",
                             g_strerror(errno));
    }
    bool ran = workspace_run(build->workspace, &run, error);
    if (run.ruleset >= 0)
        close(run.ruleset);
    bool was_refused =
        ran && run.status != 0 &&
        (strstr(said->str, "Permission denied") || strstr(said->str, "configuration file"));
    if (was_refused && run.ruleset >= 0 && !build->own_files) {
        build_ask_for_own_files(build);
        g_string_truncate(run.out, output_before);
        return build_run_with_input(build, command, input, output, error);
    }
    witness_keep_warnings(build, said->str);
    if (ran && said->len && !(build->hides_warnings && run.status == 0))
        append_messages(build, said);
    return ran && (run.status == 0 || explain_failure(build, &run, error));
}

bool build_run(Build *build, GPtrArray *command, GString *output, GError **error) {
    return build_run_with_input(build, command, NULL, output, error);
}
