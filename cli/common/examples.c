#include "cli/common/examples.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/suggest.h"
#include "base/system/embedded.h"

#define ENDING ".yaml"

static size_t length_without_ending(const char *name)
{
    const char *dot = strrchr(name, '.');

    return dot && strcmp(dot, ENDING) == 0 ? (size_t)(dot - name) : strlen(name);
}

static struct example example_of(struct arena *arena, const struct embedded_file *file)
{
    const char *base = strrchr(file->path, '/') + 1;
    const char *name = arena_text(arena, base, length_without_ending(base));
    const char *title = file->text + strspn(file->text, "# ");

    return (struct example){
        .name = name,
        .title = arena_text(arena, title, strcspn(title, "\n")),
        .text = file->text,
        .answer = embedded_text(arena_printf(arena, "scenarios/labs/answers/%s.md", name)),
        .template = embedded_text(arena_printf(arena, "scenarios/labs/students/%s.lab", name)),
    };
}

static int compare_paths(const void *left, const void *right)
{
    const struct embedded_file *a = left, *b = right;

    return strverscmp(a->path, b->path);
}

struct examples examples_list(struct arena *arena)
{
    struct examples examples = {0};
    size_t room = 0;

    while (embedded_files[room].path)
        room++;
    examples.items = arena_alloc(arena, room, sizeof *examples.items);

    struct embedded_file *files = arena_copy(arena, embedded_files, room, sizeof *files);
    qsort(files, room, sizeof *files, compare_paths);
    for (const struct embedded_file *file = files; file < files + room; file++)
        if (file->path[length_without_ending(file->path)])
            examples.items[examples.count++] = example_of(arena, file);
    return examples;
}

static bool is_same_name(const char *typed, const char *name, size_t length)
{
    return length_without_ending(typed) == length && strncasecmp(typed, name, length) == 0;
}

static bool goes_by(const struct example *example, const char *typed)
{
    const char *name = example->name;

    if (is_same_name(typed, name, strlen(name)))
        return true;
    if (!example->answer)
        return false;

    size_t digits = strcspn(name, "-");
    const char *words = name + digits + 1;

    return is_same_name(typed, name, digits) || is_same_name(typed, words, strlen(words));
}

const struct example *examples_find(const struct examples *examples, const char *name,
                                    struct error *error)
{
    const char *slash = strrchr(name, '/');
    struct suggestion suggestion = {.typed = name};

    for (size_t i = 0; i < examples->count; i++) {
        if (goes_by(&examples->items[i], slash ? slash + 1 : name))
            return &examples->items[i];
        suggestion_offer(&suggestion, examples->items[i].name);
    }
    error_input(error, "there is no example \"%s\"; ", name);
    if (suggestion.best)
        error_append(error, "did you mean \"%s\"? ", suggestion.best);
    error_append(error, "`quotasim init --list` shows them all");
    return NULL;
}
