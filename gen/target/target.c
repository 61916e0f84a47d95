#include "target/target.h"

#include "target/instruction_set.h"

static const Target registry[] = {
    {&arch_x86_64, &arch_x86_64.abi, {0x28}},
    {&arch_i386, &arch_i386.abi, {0x14}},
    {&arch_arm64, &arch_arm64.abi, {0}},
};

const Target *target_of(const Arch *arch) {
    const Target *target = registry;
    while (target->arch != arch)
        target++;
    return target;
}
