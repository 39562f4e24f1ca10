#include "study/sweep/slurm_command.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/format/prose.h"

enum { QUESTION_PATIENCE_MS = 10000 };

/* Start a program whose output comes through `*output`. Returns 0, or an errno. */
static int spawn(const char *const *words, enum slurm_command_kind kind, pid_t *child, int *output)
{
    posix_spawn_file_actions_t actions;
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (kind == SLURM_QUESTION)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);

    int fault = posix_spawnp(child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (fault)
        close(ends[0]);
    *output = ends[0];
    return fault;
}

/* Returns false if the program was silent for too long. */
static bool read_output(int output, int patience_ms, struct prose *said)
{
    char bytes[512];

    while (poll(&(struct pollfd){.fd = output, .events = POLLIN}, 1, patience_ms) != 0) {
        ssize_t size = read(output, bytes, sizeof bytes);

        if (size <= 0)
            return true;
        prose_add(said, "%.*s", (int)size, bytes);
    }
    return false;
}

struct slurm_reply slurm_command_run(const char *const *words, enum slurm_command_kind kind,
                                     struct arena *arena)
{
    struct prose said = {0};
    pid_t child = 0;
    int output = -1, status = 0;
    struct slurm_reply reply = {.start_errno = spawn(words, kind, &child, &output)};

    if (reply.start_errno == 0) {
        if (!read_output(output, kind == SLURM_QUESTION ? QUESTION_PATIENCE_MS : -1, &said))
            kill(child, SIGKILL);
        close(output);
        waitpid(child, &status, 0);
        reply.has_succeeded = status == 0;
    }
    reply.text = arena_string(arena, said.text ? said.text : "");
    free(said.text);
    return reply;
}
