#include "tests/support/trials.h"

static void visit_trial(ScreenedFunction *trial, uint32_t count_positions,
                        void (*visit)(const ScreenedFunction *trial)) {
    const Subject *subject = &trial->subject;
    trial->special = (Stream){STREAM_GRID, subject->arity, subject->format};
    for (size_t k = 0; k < subject->arity; k++) {
        trial->special.lists[k] = special_values(subject, k, count_positions & ONLY(k));
    }
    trial->aimed = (Stream){STREAM_AIMED, subject->arity, subject->format};
    trial->aimed.key = stream_key(1, trial->expression, subject->type, "buffer", 1);
    stream_deal_slots(trial->aimed.slots, MIX_SLOTS, trial->inputs);
    visit(trial);
}

static void visit_row(const Function *row, Type type, void (*visit)(const ScreenedFunction *trial)) {
    ScreenedFunction trial = {row->name, row->name, subject_of(row->result, row->stored, type), row->inputs};
    visit_trial(&trial, row->count_positions, visit);
    if (differs_for_scalars(row->result, type)) {
        trial.subject = subject_of_scalars(&trial.subject);
        visit_trial(&trial, row->count_positions, visit);
    }
    for (const Composition *nested = row->compositions; nested && nested->expression; nested++) {
        trial = (ScreenedFunction){row->name, nested->expression, subject_of(nested->definition, NULL, type),
                                   nested->inputs};
        visit_trial(&trial, nested->count_positions, visit);
    }
}

void for_each_trial(Suite suite, void (*visit)(const ScreenedFunction *trial)) {
    for (; *suite; suite++) {
        for (const Function *row = *suite; row->name; row++) {
            for (Type type = TYPE_HALF; type < TYPE_COUNT; type++) {
                if (row->result && (row->types & ONLY(type))) {
                    visit_row(row, type, visit);
                }
            }
        }
    }
}

uint64_t blocks_of_grid(const Stream *grid) {
    return (stream_grid_size(grid) + BLOCK_LANES - 1) / BLOCK_LANES;
}

void screen_block(const Subject *subject, const Stream *stream, uint64_t number, ScreenedBlock *block) {
    stream_fill(stream, number, &block->in);
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            block->in.bits[k][lane] &= k < subject->arity ? all_bits(subject->argument_formats[k]) : 0;
        }
    }
    for (size_t k = 0; k < subject->output_count; k++) {
        block->truths[k].ahead.count = 0;
        subject->outputs[k]->screen->block(subject, &block->in, &block->truths[k]);
    }
}

Truths screened_truths(const Subject *subject, const ScreenedBlock *block, size_t lane) {
    Truths screened = {.source = BY_SCREEN};
    for (size_t k = 0; k < subject->output_count; k++) {
        screened.outputs[k] = is_real(subject->output_formats[k])
                                  ? real_truth_at(subject->format, &block->truths[k], lane)
                                  : integer_truth(block->truths[k].integer[lane]);
    }
    return screened;
}
