#include "analysis/finding.h"

Exact finding_exact_result(const WitnessFinding *finding) {
    switch (finding->kind) {
    case FINDING_ADD:
        return finding->left + finding->right;
    case FINDING_SUBTRACT:
        return finding->left - finding->right;
    case FINDING_MULTIPLY:
        return finding->left * finding->right;
    case FINDING_NEGATE:
    case FINDING_DIVIDE:
        return -finding->left;
    default:
        return finding->left;
    }
}

const WitnessFinding *finding_at(const GArray *findings, StepNumber step) {
    unsigned low = 0, high = findings ? findings->len : 0;
    while (low < high) {
        unsigned middle = low + (high - low) / 2;
        const WitnessFinding *finding = &g_array_index(findings, WitnessFinding, middle);
        if (finding->step == step)
            return finding;
        if (finding->step < step)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}
