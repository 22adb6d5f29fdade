#include "algos/table/cuda_programs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *compile(void *argument) {
    struct compiled_program *program = argument;
    struct nadir_gpu *gpu = &program->gpu;
    const struct table_kind *kind = program->table->kind;
    char *ptx =
        kind->generate ? kind->generate(program->table, program->period, program->shape) : NULL;
    const void *image = kind->generate ? ptx : kind->search_image;
    if (!image)
        snprintf(gpu->error, sizeof gpu->error, "cannot generate the program's PTX");
    CUfunction function = NULL;
    if (image && NADIR_GPU_CALL(gpu, cuCtxSetCurrent, gpu->context) &&
        NADIR_GPU_CALL(gpu, cuModuleLoadData, &program->module, image) &&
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

static bool holds(const struct compiled_program *program, uint64_t period,
                  const struct table_shape *shape) {
    return program->function && program->period == period && program->shape == shape;
}

bool programs_switch(struct cuda_programs *programs, struct nadir_gpu *gpu,
                     const struct table *table, uint64_t period, const struct table_shape *shape) {
    struct compiled_program *next = &programs->next;
    if (holds(&programs->current, period, shape))
        return true;
    wait_for_compiler(programs);
    if (!holds(next, period, shape)) {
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
