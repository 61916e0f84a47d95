#include "pipeline/run.h"

#include "explain/cut_reason.h"
#include "machine/machine.h"

Run *run_new(const Options *options, GError **error) {
    g_autoptr(Run) run = g_new0(Run, 1);
    run->options = options_copy(options);
    g_autofree char *overrides = options->product.templates
                                     ? paths_resolve(&options->paths, options->product.templates)
                                     : NULL;
    if (!(run->templates = templates_load(overrides, error)) ||
        !(run->program = compile_program(&run->options->build, &run->options->paths, error)) ||
        !(run->image = image_load(run->program, &run->options->build, error)) ||
        !(run->trace = machine_run(run->image, &run->options->build, &run->options->run,
                                   &run->options->paths, error)) ||
        !run_reached_example(run->templates, run->trace, error))
        return NULL;
    run->analysis = analysis_new(run->trace);
    return g_steal_pointer(&run);
}

void run_free(Run *run) {
    g_clear_pointer(&run->analysis, analysis_free);
    g_clear_pointer(&run->trace, trace_free);
    g_clear_pointer(&run->image, image_free);
    g_clear_pointer(&run->program, program_free);
    g_clear_pointer(&run->templates, templates_free);
    options_free(run->options);
    g_free(run);
}
