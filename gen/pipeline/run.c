#include "pipeline/run.h"

#include "machine/machine.h"
#include "witness/witness.h"

Run *run_new(const BuildOptions *build, const RunOptions *options, const PathOptions *paths,
             GError **error) {
    g_autoptr(Run) run = g_new0(Run, 1);
    if (!(run->program = compile_program(build, paths, error)) ||
        !(run->image = image_load(run->program, build, error)) ||
        !(run->trace = machine_run(run->image, build, options, paths, error)))
        return NULL;
    run->analysis = analysis_new(run->trace, NULL);
    GArray *findings = witness_findings(run->analysis, build, options, paths);
    if (findings) {
        analysis_free(run->analysis);
        run->analysis = analysis_new(run->trace, findings);
    }
    return g_steal_pointer(&run);
}

void run_free(Run *run) {
    g_clear_pointer(&run->analysis, analysis_free);
    g_clear_pointer(&run->trace, trace_free);
    g_clear_pointer(&run->image, image_free);
    g_clear_pointer(&run->program, program_free);
    g_free(run);
}
