#include "common/cli/environment.h"

#include "common/plan/selection.h"
#include "common/support/quit.h"

const char *environment_text(const char *name) {
    const char *text = g_getenv(name);
    return text && *text ? text : NULL;
}

bool environment_number(const char *name, uint32_t *number) {
    const char *text = environment_text(name);
    guint64 value = *number;
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, INT32_MAX, &value, NULL)) {
        quit(EXIT_BAD_USAGE, "%s must be a whole number, not '%s'", name, text);
    }
    *number = (uint32_t)value;
    return text != NULL;
}

// Slurm gives a batch script the variables of task 0, though it starts no other. Only srun makes a step; the
// shells of sbatch and salloc have none, or one with a reserved number.
static bool is_in_slurm_step(void) {
    const char *step = environment_text("SLURM_STEP_ID");
    step = step ? step : environment_text("SLURM_STEPID");
    return step ? g_ascii_string_to_unsigned(step, 10, 0, INT32_MAX, NULL, NULL)
                : environment_text("SLURM_STEP_NUM_TASKS") != NULL;
}

// MPI comes first: under Slurm, its processes also inherit the ranks of their daemons.
static bool read_launcher(Ranks *launch) {
    static const struct {
        const char *rank, *size, *local_rank;
    } launchers[] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
                     {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_LOCAL_RANK"},
                     {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID"},
                     {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID"},
                     {"SLURM_PROCID", "SLURM_NTASKS", "SLURM_LOCALID"}};
    for (size_t i = 0; i < G_N_ELEMENTS(launchers); i++) {
        if (environment_text(launchers[i].rank) && environment_number(launchers[i].size, &launch->size)) {
            environment_number(launchers[i].rank, &launch->rank);
            if (g_str_has_prefix(launchers[i].rank, "SLURM") && launch->rank == 0 && launch->size > 1 &&
                !is_in_slurm_step()) {
                quit(EXIT_BAD_USAGE,
                     "--shard auto would run only part 1 of %u here: start ulpgate with srun, or give I/N",
                     launch->size);
            }
            if (!environment_number(launchers[i].local_rank, &launch->local_rank)) {
                environment_number("SLURM_LOCALID", &launch->local_rank); // srun sets the PMI ranks too.
            }
            return true;
        }
    }
    return false;
}

static bool read_job_array(Ranks *array) {
    uint32_t id = 0;
    uint32_t least = 0;
    uint32_t most = 0;
    uint32_t step = 1;
    if (!environment_number("SLURM_ARRAY_TASK_ID", &id) ||
        !environment_number("SLURM_ARRAY_TASK_COUNT", &array->size)) {
        return false;
    }
    environment_number("SLURM_ARRAY_TASK_MIN", &least);
    environment_number("SLURM_ARRAY_TASK_STEP", &step);
    if (step == 0 ||
        (environment_number("SLURM_ARRAY_TASK_MAX", &most) && (most - least) / step + 1 != array->size)) {
        quit(EXIT_BAD_USAGE, "--shard auto needs a job array without gaps; give --shard I/N");
    }
    array->rank = (id - least) / step;
    return true;
}

Ranks ranks_from_environment(void) {
    Ranks launch = {0, 1, 0};
    Ranks array = launch;
    const bool launched = read_launcher(&launch);
    if (!read_job_array(&array) && !launched) {
        quit(EXIT_BAD_USAGE, "--shard auto needs srun, a Slurm job array or an MPI launcher; or give I/N");
    }
    if (launch.rank >= launch.size || array.rank >= array.size ||
        (uint64_t)launch.size * array.size > MOST_SHARDS) {
        quit(EXIT_BAD_USAGE, "--shard auto: the launcher's rank and size make no sense together; give I/N");
    }
    return (Ranks){array.rank * launch.size + launch.rank, array.size * launch.size, launch.local_rank};
}
