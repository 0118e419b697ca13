// scripts/test-aarch64 links this in place of the C library's execv. A worker is the command run again, and
// the host's kernel cannot run a program for AArch64 unless root has registered an emulator with it.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int emulated_execv(const char *path, char *const argv[]);

int emulated_execv(const char *path, char *const argv[]) {
    size_t count = 0;
    while (argv[count]) {
        count++;
    }
    char **words = calloc(count + 2, sizeof *words);
    if (!words) {
        return -1;
    }
    char emulator[] = "qemu-aarch64";
    words[0] = emulator;
    words[1] = realpath(path, NULL);
    memcpy(words + 2, argv + 1, count * sizeof *words);
    execvp(emulator, words);
    free(words[1]);
    free(words);
    return -1;
}
