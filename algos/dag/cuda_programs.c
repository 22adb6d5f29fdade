#include "algos/dag/cuda_programs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "algos/dag/program_ptx.h"

char *programs_generate(struct nadir_gpu *gpu, const struct progpow_table *table, uint64_t period,
                        const struct dag_shape *shape) {
    char *ptx = progpow_kernel_ptx(table, period, shape);
    if (!ptx)
        snprintf(gpu->error, sizeof gpu->error, "cannot generate the program's PTX");
    return ptx;
}

static void *compile(void *argument) {
    struct compiled_program *program = argument;
    struct nadir_gpu *gpu = &program->gpu;
    char *ptx = programs_generate(gpu, program->table, program->period, program->shape);
    CUfunction function = NULL;
    if (ptx && NADIR_GPU_CALL(gpu, cuCtxSetCurrent, gpu->context) &&
        NADIR_GPU_CALL(gpu, cuModuleLoadData, &program->module, ptx) &&
        NADIR_GPU_CALL(gpu, cuModuleGetFunction, &function, program->module,
                       program->shape->kernel))
        program->function = function;
    free(ptx);
    return NULL;
}

static void discard(struct compiled_program *program) {
    if (program->module)
        program->gpu.cuModuleUnload(program->module);
    program->module = NULL;
    program->function = NULL;
}

static void wait_for_compiler(struct cuda_programs *programs) {
    if (programs->compiling)
        pthread_join(programs->compiler, NULL);
    programs->compiling = false;
}

static bool holds(const struct compiled_program *program, uint64_t period) {
    return program->function && program->period == period;
}

bool programs_is_current(const struct cuda_programs *programs, uint64_t period) {
    return holds(&programs->current, period);
}

bool programs_switch(struct cuda_programs *programs, struct nadir_gpu *gpu,
                     const struct progpow_table *table, uint64_t period,
                     const struct dag_shape *shape) {
    struct compiled_program *next = &programs->next;
    wait_for_compiler(programs);
    if (!holds(next, period) || next->shape != shape) {
        discard(next);
        *next = (struct compiled_program){
            .gpu = *gpu, .table = table, .period = period, .shape = shape};
        compile(next);
    }
    if (!next->function) {
        memcpy(gpu->error, next->gpu.error, sizeof gpu->error);
        return false;
    }
    discard(&programs->current);
    programs->current = *next;
    *next = (struct compiled_program){0};
    return true;
}

/* A failure here costs only time: programs_switch tries again, and reports it. */
void programs_look_ahead(struct cuda_programs *programs) {
    if (programs->compiling)
        return;
    const struct compiled_program *current = &programs->current;
    discard(&programs->next);
    programs->next = (struct compiled_program){.gpu = current->gpu,
                                               .table = current->table,
                                               .period = current->period + 1,
                                               .shape = current->shape};
    programs->compiling = pthread_create(&programs->compiler, NULL, compile, &programs->next) == 0;
}

void programs_close(struct cuda_programs *programs) {
    wait_for_compiler(programs);
    discard(&programs->next);
    discard(&programs->current);
}
