#include "target/simulator.h"

#include "target/instruction_set.h"

const Service *simulator_service(const Simulator *simulator, uint64_t number) {
    for (const Service *service = simulator->services; service->name; service++)
        if (service->number == number)
            return service;
    return NULL;
}

const Service *simulator_service_named(const Simulator *simulator, const char *name) {
    for (const Service *service = simulator ? simulator->services : NULL; service && service->name;
         service++)
        if (g_strcmp0(service->name, name) == 0)
            return service;
    return NULL;
}

unsigned service_argument_count(const Service *service) {
    switch (service->kind) {
    case SERVICE_READ_STRING:
        return 2;
    case SERVICE_PRINT_FLOAT:
    case SERVICE_PRINT_DOUBLE:
    case SERVICE_READ_INT:
    case SERVICE_READ_CHAR:
    case SERVICE_READ_FLOAT:
    case SERVICE_READ_DOUBLE:
    case SERVICE_EXIT:
        return 0;
    default:
        return 1;
    }
}

Operand service_result(const Service *service, const Simulator *simulator, const Arch *arch) {
    switch (service->kind) {
    case SERVICE_READ_INT:
    case SERVICE_READ_CHAR:
    case SERVICE_ALLOCATE:
        return operand_register(simulator->abi.result, arch->word);
    case SERVICE_READ_FLOAT:
        return operand_register(simulator->float_result, sizeof(float));
    case SERVICE_READ_DOUBLE:
        return operand_register(simulator->float_result, sizeof(double));
    default:
        return (Operand){.reg = NO_REGISTER, .index = NO_REGISTER};
    }
}
