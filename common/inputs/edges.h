// The inputs at which a function's result changes kind, found from its reference: see docs/inputs.md.
#pragma once

#include "common/inputs/family.h"
#include "reference/subject.h"

// The result changes kind between this input and the next larger magnitude of one argument.
typedef struct {
    Arguments in;
    size_t position;
} Edge;

typedef struct {
    const Edge *edges;
    size_t count;
} EdgeList;

// For a function whose first argument and result are real. Where it has several arguments, each search varies
// one and takes the others from the mix. The list is made once, and lasts as long as the process.
EdgeList edges_of(const Subject *subject, const WeightedFamily *mix);

// A finite number on either side of the edge after this pattern, at any distance from none to a binade. Every
// length of distance is as likely.
uint64_t beside_edge(Format format, uint64_t bits, uint64_t word);

void edges_fill(EdgeList list, const Format *formats, bool rows_alike, uint64_t key, ArgumentBlock *out);
