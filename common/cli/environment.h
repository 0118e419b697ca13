// What the environment says: a launcher's ranks, and the variables of the Khronos CTS.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// NULL if it is unset or empty.
const char *environment_text(const char *name);

// False if it is unset or empty. Quits if it is not a whole number.
bool environment_number(const char *name, uint32_t *number);

typedef struct {
    uint32_t rank, size, local_rank; // Ranks are from 0.
} Ranks;

// From an MPI launcher or srun, within any Slurm job array. Quits if there is none of them.
Ranks ranks_from_environment(void);
