// What one segment of an element-wise case computes, and on which inputs.
#pragma once

#include "common/catalog/engine.h"

typedef enum {
    FORM_BUFFER,
    FORM_SCALAR,
    FORM_LITERAL,
    FORM_NESTED,
    FORM_GLOBAL,
    FORM_LOCAL,
    FORM_CONSTANT,
    FORM_GENERIC,
    FORM_IMPLICIT,
    FORM_SCALAR_FIRST,
    FORM_NARROW
} Form;

// Whether each row of a block writes its call in its own way, which literal_page gives.
static inline bool has_pages(Group group) {
    return group.form == FORM_LITERAL || group.form == FORM_NARROW;
}

// Of a function's pointer. kernels/access.cl has the same numbers, and the forms the same order.
typedef enum { PRIVATE_SPACE, GLOBAL_SPACE, LOCAL_SPACE, CONSTANT_SPACE, GENERIC_SPACE } Space;

// In shared memory, a load or a store has room for a vector of its own and one on either side.
enum { PLACES_A_CALL = 3 };

enum {
    PROGRAM_PLAIN,
    PROGRAM_PADDED,         // Width 3 as a type in memory, with its unused fourth lane.
    PROGRAM_LISTED_LITERAL, // The one input of --at, written as literals.
    PROGRAM_FIRST_COMPOSITION,
    PROGRAM_FIRST_PAGE = 20, // Of literals.
    PROGRAM_FIRST_SHORT_PAGE = 50
};

// Some compilers take time that grows with the square of a kernel's inlined calls, one for each lane.
enum { SHORT_PAGE_CALLS = 4, SHORT_PAGE_WIDTHS = ONLY(V8) | ONLY(V16) };

// Launches are padded to a whole number of work-groups at every width, so that a driver that compiles a
// kernel anew for each work-group size does so once.
enum { USUAL_LOCAL_SIZE = 64, LAUNCH_GRANULE = ROW_LANES * USUAL_LOCAL_SIZE };

// There, starting each work-group is a large part of what a short function costs.
enum { LOCAL_SIZE_ON_A_CPU = 256 };

typedef struct {
    Subject subject;
    const char *composition;     // Or NULL, for the plain call.
    uint32_t composition_number; // From 1.
    const WeightedFamily *inputs;
    uint32_t scalar_positions, count_positions;
    uint32_t per_item; // Calls that each work-item makes.
    uint32_t local_size;
    Space space;
    bool padded;
    bool hides_literals; // From a translator, which would compute the call in the driver's place.
} Variant;

Variant variant_of(Group group, uint32_t program, const Settings *settings);

static inline size_t lanes_a_call(const Variant *variant, Width width) {
    return variant->padded ? width_lanes(V4) : width_lanes(width);
}

// What the results of this width are judged by. A function of whole vectors needs `calls.inputs` as well.
static inline Subject variant_subject(const Variant *variant, Width width) {
    Subject subject = width == V1 ? subject_of_scalars(&variant->subject) : variant->subject;
    subject.calls.lanes = width_lanes(width);
    subject.calls.stride = (uint32_t)lanes_a_call(variant, width);
    return subject;
}

// The function's own special values for this argument, then the usual ones.
ValueList variant_specials(const Variant *variant, const Function *function, size_t position);

// Only a grid's lists are filled, which is enough to tell its size.
void variant_grid(const Variant *variant, const Function *function, InputKind kind, Stream *stream);

void job_stream(const Job *job, const Variant *variant, Stream *stream);
