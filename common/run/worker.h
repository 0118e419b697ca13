// The process that loads the driver and turns chunks into tallies.
#pragma once

// The arguments that follow WORKER_OPTION: the shared file, the number of the first runner, and each
// runner's socket. Returns when the parent closes them.
int worker_main(int count, char **arguments);
