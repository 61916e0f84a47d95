/* Finding the program that a page is about. */
#include "audit/check/subject.h"

#include <string.h>

#include "base/limits.h"
#include "base/path.h"
#include "pipeline/source_options.h"

#define MOST_LISTINGS 8
#define MOST_BAD_LINES 5

void subject_free(Subject *subject) {
    for (unsigned i = 0; i < G_N_ELEMENTS(subject->runs); i++)
        g_clear_pointer(&subject->runs[i], shown_run_free);
    g_clear_pointer(&subject->redrawn, g_array_unref);
    g_free(subject);
}

Options *subject_options_for_text(const Options *options, const char *name, const char *text) {
    Options *own = options_copy(options);
    g_strfreev(own->build.inputs);
    own->build.inputs = g_strdupv((char *[]){(char *)name, NULL});
    g_free(own->build.source_text);
    own->build.source_text = g_strdup(text);
    return own;
}

static void add_whole_page(GPtrArray *subjects, ShownRun *run, bool is_example) {
    Subject *subject = g_new(Subject, 1);
    *subject = (Subject){.runs = {run}, .is_example = is_example, .last_line = G_MAXUINT};
    g_ptr_array_add(subjects, subject);
}

/* Only what says how to assemble and start it applies to a page's own code. */
static Options *code_options(const Options *options, const char *name, const Listing *listing) {
    g_autoptr(Options) bare = options_new_layer(options, options->paths.directory);
    bare->build.arch = g_strdup(options->build.arch);
    bare->paths.unconfined = options->paths.unconfined;
    bare->run.max_steps = MIN(options->run.max_steps, LIMIT_AUDIT_STEPS);
    return subject_options_for_text(bare, name, listing->text->str);
}

/* Notes why a listing failed, at the page's line rather than that of a file which the user never
 * saw. If one line is to blame, it is blanked so that the rest may still run. */
static bool drop_bad_line(const Listing *listing, char *text, const GError *error, Report *report) {
    g_autofree char *message = g_strndup(error->message, strcspn(error->message, "\n"));
    const char *place = strstr(message, ".lst:");
    char *rest = message;
    uint64_t text_line = place ? g_ascii_strtoull(place + strlen(".lst:"), &rest, 10) : 0;
    const ListedLine *lines = (const ListedLine *)listing->lines->data, *bad = NULL;
    for (unsigned i = 0; i < listing->lines->len; i++)
        bad = lines[i].text_line == text_line ? &lines[i] : bad;
    report_omit(report->notes, (bad ? bad : lines)->line->number, "%s: %s",
                bad ? "this line of the listing was left out" : "the listing could not be run",
                rest + strspn(rest, ": "));
    for (unsigned line = 1; bad && *text && line <= text_line; text++) {
        if (*text == '\n')
            line++;
        else if (line == text_line)
            *text = ' ';
    }
    return bad;
}

static bool is_covered(const GPtrArray *subjects, unsigned line) {
    for (unsigned i = 0; i < subjects->len; i++) {
        const Subject *subject = subjects->pdata[i];
        if (subject->redrawn && line >= subject->first_line && line <= subject->last_line)
            return true;
    }
    return false;
}

static void add_listing(GPtrArray *subjects, const Listing *listing, const Options *options,
                        bool runs, Report *report) {
    g_autoptr(Options) own = code_options(options, "page.lst", listing);
    for (unsigned i = 0; i < MOST_BAD_LINES; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Program) program =
            runs ? NULL : compile_program(&own->build, &own->paths, &error);
        ShownRun *run = runs ? shown_run_new(own, NULL, &error) : NULL;
        if (run)
            add_whole_page(subjects, run, false);
        if (!error)
            check_lengths(listing, run ? run->run->program : program, report);
        if (!error || !drop_bad_line(listing, own->build.source_text, error, report))
            return;
    }
}

static bool names_instructions(const Claims *claims) {
    for (unsigned i = 0; i < claims->diagrams->len; i++) {
        if (((const ClaimedDiagram *)claims->diagrams->pdata[i])->caption.instruction_count)
            return true;
    }
    return false;
}

/* Assembly is often a sketch, so it is no fault if it does not build. */
static void add_assembly(GPtrArray *subjects, const Claims *claims, const Options *options) {
    const char *text = claims->assembly->text->str;
    if ((!g_str_has_prefix(text, "main:") && !strstr(text, "\nmain:")) ||
        !names_instructions(claims))
        return;
    g_autoptr(Options) own = code_options(options, "page.s", claims->assembly);
    if (!own->build.arch && claims->arch)
        own->build.arch = g_strdup(claims->arch->name);
    ShownRun *run = shown_run_new(own, NULL, NULL);
    if (run)
        add_whole_page(subjects, run, false);
}

static bool add_example(GPtrArray *subjects, const Claims *claims, const Options *options,
                        GError **error) {
    g_autoptr(Options) own = options_copy(options);
    if (!options_set(own, "src", options->command.example, FROM_COMMAND_LINE, error) ||
        !source_options_apply(own, error))
        return false;
    if (!own->build.arch && claims->arch && path_has_extension(options->command.example, "c"))
        own->build.arch = g_strdup(claims->arch->name);
    ShownRun *run = shown_run_new(own, NULL, error);
    if (run)
        add_whole_page(subjects, run, true);
    return run;
}

GPtrArray *subjects_find(const Claims *claims, const char *path, const char *text,
                         const Options *options, Report *report, GError **error) {
    g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func((GDestroyNotify)subject_free);
    subjects_add_generated(subjects, claims, path, text, options, report);
    if (is_covered(subjects, 0))
        return g_steal_pointer(&subjects);
    if (options->command.example && !add_example(subjects, claims, options, error))
        return NULL;
    unsigned count = 0;
    for (unsigned i = 0; i < claims->listings->len; i++) {
        const Listing *listing = claims->listings->pdata[i];
        unsigned line =
            listing->lines->len ? g_array_index(listing->lines, ListedLine, 0).line->number : 0;
        if (!line || is_covered(subjects, line))
            continue;
        if (count++ == MOST_LISTINGS) {
            report_omit(report->notes, line, "only a page's first %d listings are checked",
                        MOST_LISTINGS);
            break;
        }
        add_listing(subjects, listing, options, claims->diagrams->len, report);
    }
    if (!options->command.example && !claims->listings->len)
        add_assembly(subjects, claims, options);
    for (unsigned i = 0; i < subjects->len; i++) {
        Subject *subject = subjects->pdata[i];
        subject->has_understudy = i + 1 < subjects->len;
        subject->is_only = subject->is_example || (!options->command.example && count <= 1);
    }
    return g_steal_pointer(&subjects);
}
