#include "common/opencl/shared_file.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/support/platform.h"
#include "common/support/quit.h"

static void require(bool succeeded, const char *action) {
    if (!succeeded) {
        quit(EXIT_NO_VERDICT, "cannot %s: %s", action, g_strerror(errno));
    }
}

SharedFile shared_file_new(void) {
    const int file = memory_file_new("ulpgate");
    require(file >= 0 && ftruncate(file, sizeof(Shared)) == 0, "make shared memory");
    Shared *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    require(shared != MAP_FAILED, "map shared memory");
    return (SharedFile){file, shared};
}

uint64_t shared_file_add_bytes(SharedFile shared, const void *bytes, size_t size) {
    const off_t offset = lseek(shared.file, 0, SEEK_END);
    require(offset >= 0 && write(shared.file, bytes, size) == (ssize_t)size, "write to shared memory");
    return (uint64_t)offset;
}

uint64_t shared_file_add(SharedFile shared, const Arguments *inputs, size_t count) {
    return shared_file_add_bytes(shared, inputs, count * sizeof *inputs);
}

void shared_file_discard(SharedFile shared, uint64_t offset, size_t size) {
    memory_file_discard(shared.file, offset, size);
}

Arguments shared_file_input(SharedFile shared, uint64_t offset) {
    Arguments input = {{0}};
    require(offset == 0 || pread(shared.file, &input, sizeof input, (off_t)offset) >= 0,
            "read a listed input");
    return input;
}
