#include "common/opencl/held_programs.h"

#include "common/catalog/build_options.h"
#include "common/opencl/link.h"
#include "common/opencl/source.h"

typedef struct {
    Kernels kernels;
    Job built_for;
} Held;

struct HeldPrograms {
    GPtrArray *all;
};

static void release(void *data) {
    Held *one = data;
    FOR_EACH_WIDTH (width, ALL_WIDTHS) {
        if (one->kernels.of_width[width]) {
            link_enter(PHASE_BUILDING);
            CL_CALL(clReleaseKernel, one->kernels.of_width[width]);
            link_enter(PHASE_IDLE);
        }
    }
    program_release(one->kernels.program);
    g_free(one);
}

HeldPrograms *held_programs_new(void) {
    return g_memdup2(&(HeldPrograms){g_ptr_array_new_with_free_func(release)}, sizeof(HeldPrograms));
}

static bool same_program(const Job *a, const Job *b) {
    if (!same_but_for_function(a->group, b->group) || a->widths != b->widths ||
        a->is_from_source != b->is_from_source || memcmp(&a->sharers, &b->sharers, sizeof a->sharers) != 0) {
        return false;
    }
    return a->sharers.count ||
           (a->group.function == b->group.function && a->segment.program == b->segment.program &&
            a->segment.listed_offset == b->segment.listed_offset);
}

static Held *build(const Job *job) {
    g_autofree char *source = job_source(job);
    g_autofree char *options = group_build_options(job->group, job->settings);
    const Route route = job->is_from_source ? VIA_SOURCE : job->settings->route;
    return g_memdup2(&(Held){{program_acquire(source, options, route)}, *job}, sizeof(Held));
}

static Held *find_or_build(HeldPrograms *held, const Job *job) {
    for (uint32_t i = 0; i < held->all->len; i++) {
        Held *one = held->all->pdata[i];
        if (same_program(&one->built_for, job)) {
            return one;
        }
    }
    Held *built = build(job);
    g_ptr_array_add(held->all, built);
    return built;
}

Kernels *held_kernels(HeldPrograms *held, const Job *job, const Kernels *in_use) {
    Held *wanted =
        find_or_build(held, job); // Before any release, since jobs that differ may have one source.
    for (uint32_t i = held->all->len; i-- > 0;) {
        const Held *one = held->all->pdata[i];
        if (one != wanted && &one->kernels != in_use &&
            (!job->cluster || one->built_for.cluster != job->cluster)) {
            g_ptr_array_remove_index_fast(held->all, i);
        }
    }
    return &wanted->kernels;
}

void held_programs_release(HeldPrograms *held) {
    g_ptr_array_set_size(held->all, 0);
}
