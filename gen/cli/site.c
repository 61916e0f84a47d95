/* stackstep site: every example in a folder as Markdown and HTML, with an index. */
#include <string.h>

#include "base/error.h"
#include "base/path.h"
#include "cli/cli.h"
#include "cli/output.h"
#include "pipeline/source_options.h"
#include "publish/page.h"
#include "render/render.h"

static void job_free(void *job) {
    job_clear(job);
    g_free(job);
}

/* The files that an example's comment names as more inputs are no examples themselves. */
static bool add_helpers(GHashTable *helpers, const char *path, const Options *shared,
                        GError **error) {
    g_autoptr(Options) options = options_copy(shared);
    if (!options_set(options, "src", path, FROM_DOCUMENT, error) ||
        !source_options_apply(options, error))
        return false;
    for (char **input = options->build.inputs + 1; *input; input++)
        g_hash_table_add(helpers, path_real(*input));
    return true;
}

static GPtrArray *find_examples(const char *folder, const Options *shared, GError **error) {
    g_autoptr(GPtrArray) names = path_list(folder);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) helpers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (name[0] == '.' || !source_is_text(name))
            continue;
        g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
        if (!add_helpers(helpers, paths->pdata[paths->len - 1], shared, error))
            return NULL;
    }
    for (unsigned i = paths->len; i-- > 0;) {
        g_autofree char *real = path_real(paths->pdata[i]);
        if (g_hash_table_contains(helpers, real))
            g_ptr_array_remove_index(paths, i);
    }
    if (!paths->len)
        error_set(error, "%s holds no example; name a folder of C, assembly or listings", folder);
    return paths->len ? g_steal_pointer(&paths) : NULL;
}

static bool add_job(GPtrArray *jobs, GHashTable *taken, const char *path, const char *format,
                    const Options *shared, GError **error) {
    g_autofree char *stem = g_path_get_basename(path);
    *strrchr(stem, '.') = '\0';
    g_autofree char *name = g_strconcat(stem, ".", format, NULL);
    Job *job = g_new0(Job, 1);
    job->options = options_copy(shared);
    g_ptr_array_add(jobs, job);
    g_autofree char *output = g_build_filename(shared->command.output, name, NULL);
    options_set(job->options, "src", path, FROM_COMMAND_LINE, NULL);
    options_set(job->options, "format", format, FROM_COMMAND_LINE, NULL);
    options_set(job->options, "output", output, FROM_COMMAND_LINE, NULL);
    if (g_str_equal(stem, "index") || !g_hash_table_add(taken, g_strdup(name)))
        return error_set(error, "%s would share the page %s with another; rename it", path, name);
    return shared->command.force || page_may_replace(output, job->options->product.format, error);
}

static GPtrArray *plan_jobs(const Options *options, GError **error) {
    g_autoptr(Options) shared = cli_shared_options(options);
    options_unset(shared, "title"); /* it is the index's */
    g_autofree char *folder = path_real(options->build.inputs[0]);
    if (!path_holds(shared->paths.root, folder))
        paths_vouch(&shared->paths, folder);
    g_autoptr(GPtrArray) paths = find_examples(options->build.inputs[0], shared, error);
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(job_free);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; paths && i < paths->len; i++)
        if (!add_job(jobs, taken, paths->pdata[i], "md", shared, error) ||
            !add_job(jobs, taken, paths->pdata[i], "html", shared, error))
            return NULL;
    return paths ? g_steal_pointer(&jobs) : NULL;
}

static bool add_index(GPtrArray *files, const GPtrArray *jobs, const Options *options,
                      const char *path, GError **error) {
    g_autoptr(Templates) templates = templates_load(options->product.templates, error);
    if (!templates || (!options->command.force && !page_may_replace(path, FORMAT_HTML, error)))
        return false;
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(IndexEntry));
    for (unsigned i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        char *summary = job->product->introduction;
        summary[strcspn(summary, "\n")] = '\0'; /* a paragraph is one line */
        IndexEntry entry = {job->product->title, summary,
                            strrchr(job->options->command.output, '/') + 1};
        if (job->options->product.format == FORMAT_HTML)
            g_array_append_val(entries, entry);
    }
    g_autoptr(GBytes) index =
        render_index(templates, options->lesson.title, (IndexEntry *)entries->data, entries->len);
    g_autofree char *body = page_body(index, FORMAT_HTML, path);
    g_autoptr(GString) page = g_string_new(body);
    page_stamp(page, NULL, NULL, path);
    output_add_text(files, path, page->str);
    return true;
}

/* Returns the exit code so far. Each example speaks once, through its Markdown job. */
static int add_pages(GPtrArray *files, const GPtrArray *jobs) {
    bool failed = false, cut_short = false;
    for (unsigned i = 0; i < jobs->len; i++) {
        Job *job = jobs->pdata[i];
        bool speaks = job->options->product.format == FORMAT_MD;
        if (job->error) {
            if (!strstr(job->error->message, job->options->build.inputs[0]))
                g_prefix_error(&job->error, "%s: ", job->options->build.inputs[0]);
            if (speaks || !failed)
                cli_report(job->error);
            failed = true;
            continue;
        }
        if (speaks) {
            cli_warn(job->product->warnings);
            output_take_pins(files, job->product);
        }
        cut_short |= job->product->cut_short;
        const char *path = job->options->command.output;
        GBytes *page = page_finish(job->product, job->options, path);
        output_files_add(files, path, page)->make_folder = true;
    }
    return failed ? EXIT_BAD : cut_short ? EXIT_CUT_SHORT : EXIT_DONE;
}

int command_site(const Options *options, GError **error) {
    if (g_strv_length(options->build.inputs) != 1 || !options->command.output) {
        error_set(error, "site needs two folders; write `stackstep site examples -o out`");
        return EXIT_BAD;
    }
    g_autoptr(GPtrArray) jobs = plan_jobs(options, error);
    if (!jobs)
        return EXIT_BAD;
    cli_run_jobs(jobs, options, PINS_KEEP);
    g_autoptr(GPtrArray) files = output_files_new();
    int status = add_pages(files, jobs);
    g_autofree char *index = g_build_filename(options->command.output, "index.html", NULL);
    g_autofree char *news = g_strdup_printf("Open %s\n", index);
    if (status == EXIT_BAD || !add_index(files, jobs, options, index, error) ||
        !output_write(files, error) || !cli_print(news, error))
        return EXIT_BAD;
    return status;
}
