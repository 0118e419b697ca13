// What one line of an expectation file says of a case.
#pragma once

#include "common/model/region.h"
#include "common/support/texts.h"

typedef enum { LEVEL_QUICK, LEVEL_STANDARD, LEVEL_FULL, LEVEL_COUNT } Level;

// The first SAMPLE_INPUTS of each segment that a case has at this effort and seed. An unchanged driver fails
// on the very same of them in every run, so counts on them compare exactly.
typedef struct {
    Level level;
    uint64_t seed, inputs;
    bool thorough;
} Sample;

static inline bool same_sample(const Sample *a, const Sample *b) {
    return a->level == b->level && a->seed == b->seed && a->inputs == b->inputs && a->thorough == b->thorough;
}

// Why a case stopped before its last chunk.
typedef enum {
    HALT_NONE,
    HALT_SKIP,
    HALT_NOT_RUN,
    HALT_BUILD_ERROR,
    HALT_TIMEOUT,
    HALT_CRASH,
    HALT_COUNT
} Halt;

static inline bool is_drivers_halt(Halt halt) {
    return halt >= HALT_BUILD_ERROR;
}

typedef enum {
    LISTED_FAIL,
    LISTED_MAY_FAIL,
    LISTED_FLAKE,
    LISTED_BUILD_ERROR,
    LISTED_TIMEOUT,
    LISTED_CRASH,
    LISTED_SKIP,
    LISTED_PASS,
    LISTED_COUNT
} Listed;

extern const char *const level_names[LEVEL_COUNT];
extern const char *const halt_names[HALT_COUNT];
extern const char *const listed_names[LISTED_COUNT];

// Counted by g_rc_box.
typedef struct {
    const char *source; // file:line.
    const char *text;   // All of the line after its pattern.
    const char *plan;   // Its file's @plan, which format 1 has.
    Listed status;
    Halt halt;      // The one that it permits, if any.
    uint32_t rules; // Those that it names.
    double ceilings[RULE_COUNT];
    Texts *witnesses;
    bool has_region, has_sample, has_count;
    Region region;
    // At most one input in so many fails: inside the region, and outside every region. 0 is no limit for the
    // first, and none at all for the second.
    uint64_t one_in, elsewhere_one_in;
    Sample sample;
    uint32_t digest;
    uint64_t wrong, inputs; // In the sample.
    double sample_error;
} Expectation;

// Such a line adds to the earlier lines of its file. Any other replaces them.
static inline bool is_one_fault(const Expectation *line) {
    return line->has_region || line->has_sample || (line->halt && line->status == LISTED_MAY_FAIL);
}

static inline bool permits_halt(const Expectation *line, Halt halt) {
    return line->halt == halt || (line->status == LISTED_FLAKE && !line->rules && !is_one_fault(line));
}

// An array that releases its lines, and one more line in it.
GPtrArray *lines_new(void);
void lines_add(GPtrArray **lines, const Expectation *line);
void expectation_release(void *line);

#define FOR_EACH_LINE(line, lines)                                                                    \
    for (const Expectation *const *                                                                   \
             line##_at = (lines) && (lines)->len ? (const Expectation *const *)(lines)->pdata : NULL, \
            *(line) = NULL;                                                                           \
         line##_at && line##_at < (const Expectation *const *)(lines)->pdata + (lines)->len &&        \
         ((line) = *line##_at);                                                                       \
         line##_at++)
