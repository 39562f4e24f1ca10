#include "base/system/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/system/path.h"
#include "base/system/sqlite_file.h"

enum { MAX_NAME_TRIES = 1000 };

bool output_is_stdout(const char *path)
{
    struct stat file, out;

    if (strcmp(path, "-") == 0)
        return true;
    return strcmp(path, "/dev/null") != 0 && stat(path, &file) == 0 &&
           fstat(STDOUT_FILENO, &out) == 0 && file.st_dev == out.st_dev &&
           file.st_ino == out.st_ino;
}

static bool has_content(const char *path)
{
    struct stat old;

    return stat(path, &old) == 0 && S_ISREG(old.st_mode) && old.st_size > 0;
}

bool output_begins_with(const char *path, const char *opening)
{
    FILE *file = has_content(path) ? fopen(path, "r") : NULL;

    if (!file)
        return false;
    while (*opening && getc(file) == (unsigned char)*opening)
        opening++;
    fclose(file);
    return *opening == '\0';
}

bool output_holds_other(const char *path, const char *opening)
{
    return has_content(path) && !output_begins_with(path, opening);
}

bool output_check_not_database(const char *path, struct error *error)
{
    return !sqlite_file_is_any(path) ||
           error_input(
               error,
               "cannot write %s: it is a database, or the journal of one; name another place",
               path);
}

/* A path that can never work is bad usage. A disk that is full or failing is a failed run. */
static bool refuse(const char *action, const char *path, int cause, struct error *error)
{
    switch (cause) {
    case EEXIST:
        return error_input(error, "cannot %s %s: a file of that name exists", action, path);
    case ENOENT:
        return error_input(error, "cannot %s %s: its folder does not exist; make that first",
                           action, path);
    case EISDIR:
        return error_input(error, "cannot %s %s: it is a folder; name a file in it", action, path);
    case EACCES:
    case ELOOP:
    case ENAMETOOLONG:
    case ENOTDIR:
    case EROFS:
        return error_input(error, "cannot %s %s: %s; name another place", action, path,
                           strerror(cause));
    default:
        return error_failed(error, "cannot %s %s: %s", action, path, strerror(cause));
    }
}

/* mkstemp would ignore the umask, and a name made from the target's could be too long. */
static int open_temporary(struct output *output)
{
    mode_t mode = output->flags & OUTPUT_EXECUTABLE ? 0777 : 0666;

    output->target = path_follow_links(&output->arena, output->path);
    for (int i = 0; i < MAX_NAME_TRIES; i++) {
        const char *name =
            arena_printf(&output->arena, "%.*s.quotasim-%ld-%d.tmp",
                         path_folder_length(output->target), output->target, (long)getpid(), i);
        int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);

        if (descriptor >= 0)
            output->temporary = name;
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
    return -1;
}

static int open_replacement(struct output *output, const struct stat *old)
{
    if (output->flags & OUTPUT_NEW) {
        errno = EEXIST;
        return -1;
    }
    if (access(output->path, W_OK) != 0)
        return -1;

    int descriptor = open_temporary(output);

    /* Some file systems have no permissions to keep, and that is no reason to lose the file. */
    if (descriptor >= 0 && !(output->flags & OUTPUT_EXECUTABLE))
        (void)fchmod(descriptor, old->st_mode & 0777);
    return descriptor;
}

/* A descriptor, or -1 and errno. */
static int open_descriptor(struct output *output)
{
    struct stat old;

    if (output_is_stdout(output->path)) {
        fflush(stdout);
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    }
    if (stat(output->path, &old) != 0)
        return errno == ENOENT ? open_temporary(output) : -1;
    if (S_ISREG(old.st_mode))
        return open_replacement(output, &old);
    return open(output->path, O_WRONLY | O_CLOEXEC);
}

bool output_open(struct output *output, const char *path, unsigned flags, struct error *error)
{
    if (!*path)
        return error_input(error, "the name of the file to write is empty");
    if (!output_check_not_database(strcmp(path, "-") == 0 ? "/dev/stdout" : path, error))
        return false;
    *output = (struct output){.flags = flags};
    output->path = arena_text(&output->arena, path, strlen(path));

    int descriptor = open_descriptor(output);

    if (descriptor >= 0 && (output->stream = fdopen(descriptor, "w")))
        return true;
    refuse("write", path, errno, error);
    if (descriptor >= 0)
        close(descriptor);
    output_abandon(output);
    return false;
}

bool output_finish_writing(struct output *output, struct error *error)
{
    int cause = 0;

    errno = 0;
    if (fflush(output->stream) != 0 || ferror(output->stream) ||
        (output->temporary && fsync(fileno(output->stream)) != 0))
        cause = errno ? errno : EIO;
    if (fclose(output->stream) != 0 && !cause)
        cause = errno;
    output->stream = NULL;
    return !cause || refuse("write", output->path, cause, error);
}

static int put_in_place(struct output *output)
{
    /* A link, unlike a rename, fails if someone has made the file since it was opened. Where there
     * are no links, the check at opening has to do.
     */
    if (output->flags & OUTPUT_NEW) {
        if (link(output->temporary, output->target) == 0)
            return 0;
        if (errno == EEXIST)
            return EEXIST;
    }
    if (rename(output->temporary, output->target) != 0)
        return errno;
    output->temporary = NULL;
    return 0;
}

bool output_commit(struct output *output, struct error *error)
{
    bool is_written = output_finish_writing(output, error);
    int cause = is_written && output->temporary ? put_in_place(output) : 0;

    if (cause)
        refuse("write", output->path, cause, error);
    output_abandon(output);
    return is_written && !cause;
}

void output_abandon(struct output *output)
{
    if (output->stream)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    arena_free(&output->arena);
    *output = (struct output){0};
}

bool output_write_text(const char *path, const char *text, unsigned flags, struct error *error)
{
    struct output output;

    if (!output_open(&output, path, flags, error))
        return false;
    fputs(text, output.stream);
    return output_commit(&output, error);
}

static bool make_one_folder(const char *path, struct error *error)
{
    struct stat old;

    if (!output_check_not_database(path, error))
        return false;
    if (mkdir(path, 0777) == 0)
        return true;

    int cause = errno;

    return (stat(path, &old) == 0 && S_ISDIR(old.st_mode)) ||
           refuse("make the folder", path, cause, error);
}

bool output_make_folder(const char *path, struct error *error)
{
    if (!*path)
        return error_input(error, "the name of the folder to write in is empty");

    char *prefix = memory_copy_text(path);
    bool ok = true;

    for (char *slash = strchr(prefix + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        ok = make_one_folder(prefix, error);
        *slash = '/';
    }
    free(prefix);
    return ok && make_one_folder(path, error);
}
