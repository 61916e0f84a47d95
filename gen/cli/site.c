#include "cli/site.h"

#include <glib/gstdio.h>
#include <string.h>

#include "base/error.h"
#include "base/path.h"
#include "base/project.h"
#include "cli/cli.h"
#include "cli/output.h"
#include "options/access.h"
#include "pipeline/course_options.h"
#include "pipeline/shown_run.h"
#include "pipeline/source_options.h"
#include "publish/fill.h"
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

static bool is_ignored(const char *path, const Options *shared) {
    g_autofree char *real = path_real(path);
    g_autofree char *ignored = project_ignored_part(real, NULL);
    return ignored && !access_check(&shared->paths, path, NULL);
}

static GPtrArray *find_examples(const char *folder, const Options *shared, GError **error) {
    g_autoptr(GPtrArray) names = path_list(folder);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) helpers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (name[0] == '.' || !source_is_text(name) || is_ignored(path, shared))
            continue;
        if (!add_helpers(helpers, path, shared, error))
            return NULL;
        g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    for (unsigned i = paths->len; i-- > 0;) {
        g_autofree char *real = path_real(paths->pdata[i]);
        if (g_hash_table_contains(helpers, real))
            g_ptr_array_remove_index(paths, i);
    }
    if (!paths->len)
        error_set(error,
                  "%s holds no example; name a folder of C, assembly or listings that git does not "
                  "ignore",
                  folder);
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
    return (!g_str_equal(stem, "index") && g_hash_table_add(taken, g_strdup(name))) ||
           error_set(error, "%s would share the page %s with another; rename it", path, name);
}

static GPtrArray *plan_jobs(const Options *options, bool with_markdown, GError **error) {
    g_autoptr(Options) shared = cli_shared_options(options);
    options_unset(shared, "title"); /* it is the index's */
    g_autoptr(GPtrArray) paths = find_examples(options->build.inputs[0], shared, error);
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(job_free);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; paths && i < paths->len; i++)
        if ((with_markdown && !add_job(jobs, taken, paths->pdata[i], "md", shared, error)) ||
            !add_job(jobs, taken, paths->pdata[i], "html", shared, error))
            return NULL;
    return paths ? g_steal_pointer(&jobs) : NULL;
}

static GBytes *draw_index(const GPtrArray *jobs, const Options *given, GError **error) {
    g_autoptr(Options) options = options_copy(given);
    if (!course_options_apply(options, error))
        return NULL;
    g_autoptr(Templates) templates = shown_run_load_templates(options, error);
    if (!templates)
        return NULL;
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
    return render_index(templates, options->lesson.title, (IndexEntry *)entries->data,
                        entries->len);
}

Product *site_remake_index(const Options *given, const char *path, GError **error) {
    g_autoptr(Options) options = options_copy(given);
    g_autofree char *output = g_path_get_dirname(path);
    options_set(options, "output", output, FROM_COMMAND_LINE, NULL);
    options->command.pin = false;
    g_autoptr(GPtrArray) jobs = plan_jobs(options, false, error);
    if (!jobs)
        return NULL;
    cli_run_jobs(jobs, options, PINS_READ);
    g_autoptr(Product) index = product_new();
    index->warnings = g_strdup("");
    for (unsigned i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        const char *example = job->options->build.inputs[0];
        if (job->error)
            error_set(error, "the index lists %s, which has an error; mend that", example);
        else if (!path_has_content(job->options->command.output))
            error_set(error, "%s has no page yet; run `stackstep site` again", example);
        if (*error)
            return NULL;
        product_depend(index, example);
    }
    return (index->page = draw_index(jobs, options, error)) ? g_steal_pointer(&index) : NULL;
}

static bool add_index(GPtrArray *files, const GPtrArray *jobs, const Options *options,
                      const char *path, GError **error) {
    g_autoptr(GBytes) index = draw_index(jobs, options, error);
    if (!index)
        return false;
    g_autofree char *body = page_body(index, FORMAT_HTML, path);
    g_autoptr(GString) page = g_string_new(body);
    page_stamp(page, options, NULL, path);
    output_add_text(files, path, page->str);
    return true;
}

static bool is_planned(const GPtrArray *jobs, const char *path) {
    for (unsigned i = 0; i < jobs->len; i++)
        if (g_str_equal(((const Job *)jobs->pdata[i])->options->command.output, path))
            return true;
    return false;
}

/* Whether `site` made this page from the folder: it is named after its example, which is or was
 * there. A page that does not say where its example is may be of any folder's. */
static bool is_site_page(const char *path, const Options *options) {
    g_autoptr(Document) document = document_read(path, NULL);
    const Region *page = document ? document_whole_page(document) : NULL;
    const char *source = page ? marker_value(page->marker, "src") : NULL;
    if (!source || !source_is_text(source) || marker_value(page->marker, "part"))
        return false;
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *example_name = g_path_get_basename(source);
    const char *base = marker_value(page->marker, "base");
    g_autofree char *example = g_build_filename(
        g_strcmp0(base, "root") == 0 ? options->paths.root : options->command.output, source, NULL);
    g_autofree char *example_folder = g_path_get_dirname(example);
    g_autofree char *way = path_from(options->build.inputs[0], example_folder);
    bool is_unplaced = base ? g_str_equal(base, "example")
                            : !strchr(source, '/') && !g_file_test(example, G_FILE_TEST_EXISTS);
    return strncmp(name, example_name, strrchr(name, '.') + 1 - name) == 0 &&
           (is_unplaced || g_str_equal(way, "."));
}

/* The pages of examples that have been deleted, or that git has come to ignore. */
static GPtrArray *find_withdrawn(const GPtrArray *jobs, const Options *options) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) names = path_list(options->command.output);
    for (unsigned i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(options->command.output, names->pdata[i], NULL);
        if (path_has_extension(path, "md html") && !is_planned(jobs, path) &&
            is_site_page(path, options))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    return paths;
}

static bool may_replace_all(const GPtrArray *jobs, const GPtrArray *withdrawn, const char *index,
                            GError **error) {
    for (unsigned i = 0; i < jobs->len; i++) {
        const Options *options = ((const Job *)jobs->pdata[i])->options;
        if (!page_may_replace(options->command.output, options->product.format, error))
            return false;
    }
    for (unsigned i = 0; i < withdrawn->len; i++)
        if (!page_may_replace(withdrawn->pdata[i], FORMAT_MD, NULL))
            return error_set(error,
                             "%s has lost its example, but was edited by hand; move it away, or "
                             "give --force to remove it",
                             (const char *)withdrawn->pdata[i]);
    return page_may_replace(index, FORMAT_HTML, error);
}

static bool remove_pages(const GPtrArray *paths, GError **error) {
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autofree char *news = g_strdup_printf("removed %s\n", path);
        if (g_unlink(path) != 0)
            return error_set(error, "cannot remove %s, which has lost its example; remove it",
                             path);
        if (!cli_print(news, error))
            return false;
    }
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

int command_site(const Options *given, GError **error) {
    if (g_strv_length(given->build.inputs) != 1 || !given->command.output) {
        error_set(error, "site needs two folders; write `stackstep site examples -o out`");
        return EXIT_BAD;
    }
    g_autoptr(Options) options = options_copy(given);
    options_set(options, "format", "html", FROM_COMMAND_LINE, NULL);
    access_enter(&options->paths, options->build.inputs[0]);
    if (!path_holds(options->paths.root, options->paths.own_folder))
        access_vouch(&options->paths, options->paths.own_folder);
    /* Git takes a folder for ignored as a whole when it ignores each of its files. */
    g_clear_pointer(&options->paths.own_folder, g_free);
    g_autoptr(GPtrArray) jobs = plan_jobs(options, true, error);
    g_autoptr(GPtrArray) withdrawn = jobs ? find_withdrawn(jobs, options) : NULL;
    g_autofree char *index = g_build_filename(options->command.output, "index.html", NULL);
    if (!jobs || (!options->command.force && !may_replace_all(jobs, withdrawn, index, error)))
        return EXIT_BAD;
    cli_run_jobs(jobs, options, PINS_KEEP);
    g_autoptr(GPtrArray) files = output_files_new();
    int status = add_pages(files, jobs);
    g_autofree char *news = g_strdup_printf("Open %s\n", index);
    if (status == EXIT_BAD || !add_index(files, jobs, options, index, error) ||
        !output_write(files, error) || !remove_pages(withdrawn, error) || !cli_print(news, error))
        return EXIT_BAD;
    return status;
}
