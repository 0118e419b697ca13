#include "common/inputs/crossings.h"

#include "common/inputs/edges.h"

// The lanes of a line probe it side by side, and in the end lie around its crossing.
enum { LANES_A_LINE = 4, LINES = BLOCK_LANES / LANES_A_LINE };

// The result is on the same side of 2^limit at `from` as at the least magnitude, and on the other at `to`.
typedef struct {
    uint64_t sign, from, to;
    int64_t limit;
    bool starts_over;
} ProbedLine;

static bool is_over(Format format, const TruthBlock *truths, size_t lane, int64_t limit) {
    const Truth truth = real_truth_at(format, truths, lane);
    const int64_t lift = magnitude(truth.high) < 1 ? 64 : 0; // A subnormal has no exponent of its own.
    return !isfinite(truth.high) ||
           (truth.high != 0 && exponent_of(truth.high * power_of_two(lift)) - lift + truth.exponent >= limit);
}

static uint64_t probe_of(const ProbedLine *line, size_t i) {
    const uint64_t step = (line->to - line->from + LANES_A_LINE) / (LANES_A_LINE + 1);
    const uint64_t place = line->from + step * (i + 1);
    return place < line->to ? place : line->to - 1;
}

static void narrow(ProbedLine *line, Format format, const TruthBlock *truths, size_t first_lane) {
    size_t same = 0;
    while (same < LANES_A_LINE &&
           is_over(format, truths, first_lane + same, line->limit) == line->starts_over) {
        same++;
    }
    const uint64_t from = same > 0 ? probe_of(line, same - 1) : line->from;
    if (same < LANES_A_LINE) {
        line->to = probe_of(line, same);
    }
    line->from = from;
}

static void solve(const Subject *subject, size_t position, ProbedLine *lines, ArgumentBlock *block) {
    const Format format = subject->output_formats[0];
    TruthBlock truths;
    truths.ahead.count = 0;
    subject->outputs[0]->screen->block(subject, block, &truths);
    for (size_t i = 0; i < LINES; i++) {
        lines[i].starts_over = is_over(format, &truths, i * LANES_A_LINE, lines[i].limit);
    }
    for (uint64_t span = lines[0].to; span > 1; span = (span + LANES_A_LINE) / (LANES_A_LINE + 1)) {
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            const ProbedLine *line = &lines[lane / LANES_A_LINE];
            block->bits[position][lane] = line->sign | probe_of(line, lane % LANES_A_LINE);
        }
        subject->outputs[0]->screen->block(subject, block, &truths);
        for (size_t i = 0; i < LINES; i++) {
            narrow(&lines[i], format, &truths, i * LANES_A_LINE);
        }
    }
}

void move_to_crossings(const Subject *subject, uint64_t key, ArgumentBlock *block) {
    const size_t chosen = key % subject->arity;
    const size_t position = is_real(subject->argument_formats[chosen]) ? chosen : 0;
    const Format format = subject->argument_formats[position], result = subject->output_formats[0];
    const int64_t top = result.emax + 1, normal = emin_of(result), tiny = etiny_of(result);
    const int64_t limits[] = {top, top, top, normal, normal, normal, tiny, tiny - 1};
    ArgumentBlock probes = {0};
    ProbedLine lines[LINES];
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        const size_t first = lane - lane % LANES_A_LINE;
        for (size_t k = 0; k < subject->arity && k < MAX_ARGUMENTS; k++) {
            probes.bits[k][lane] = block->bits[k][first] & all_bits(subject->argument_formats[k]);
        }
        const ProbedLine line = {probes.bits[position][lane] & sign_bit(format), 1, infinity_bits(format),
                                 limits[random_word(key, first) % 8]};
        lines[lane / LANES_A_LINE] = line;
        probes.bits[position][lane] = line.sign | line.from;
    }
    solve(subject, position, lines, &probes);
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        const ProbedLine *line = &lines[lane / LANES_A_LINE];
        const uint64_t bits = line->sign | line->from, i = lane % LANES_A_LINE;
        probes.bits[position][lane] = i < 2 ? bits + i : beside_edge(format, bits, random_word(~key, lane));
        if (line->to < infinity_bits(format)) {
            for (size_t k = 0; k < subject->arity && k < MAX_ARGUMENTS; k++) {
                block->bits[k][lane] = probes.bits[k][lane];
            }
        }
    }
}
