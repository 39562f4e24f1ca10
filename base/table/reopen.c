/* A second reader of a table, for a pass that looks ahead or reads it again. */
#include <string.h>

#include "base/system/path.h"
#include "base/table/memory_table.h"
#include "base/table/state.h"

enum { MAX_PIPE_BYTES = 1 << 30 };

/* Make room for a text of `length` bytes, and for reading a word at its end. */
static void resize_buffer(struct table_state *state, size_t length)
{
    state->room = length + WORD_BYTES;
    state->buffer = memory_resize(state->buffer, state->room, 1);
    state->splitter.texts = memory_resize(state->splitter.texts, state->room, 1);
    state->end = memset(state->buffer + length, 0, WORD_BYTES);
    state->is_all = state->holds_all = true;
}

bool table_allow_reopening(struct table *table, struct error *error)
{
    struct table_state *state = table_state(table);

    if (state->rows || state->holds_all || !path_is_pipe(table->path))
        return true;

    size_t next = (size_t)(state->next - state->buffer),
           kept = (size_t)(state->end - state->buffer);
    size_t length = 0;
    char *rest = state->is_all ? memory_copy_text("")
                               : text_read_all(state->file, MAX_PIPE_BYTES, &length, error);
    if (!rest)
        return false;
    resize_buffer(state, kept + length);
    memcpy(state->buffer + kept, rest, length);
    free(rest);
    state->row = state->next = state->buffer + next;
    return true;
}

static struct table *open_copy(const struct table_state *original, struct error *error)
{
    struct table_state *state = memory_zeroed(1, sizeof *state);
    size_t length = (size_t)(original->end - original->buffer);

    state->table.path = original->table.path;
    state->options = original->options;
    resize_buffer(state, length);
    state->row = state->next = memcpy(state->buffer, original->buffer, length);
    if (table_read_header(state, error))
        return &state->table;
    table_close(&state->table);
    return NULL;
}

struct table *table_reopen(struct table *table, struct error *error)
{
    if (table_state(table)->holds_all)
        return open_copy(table_state(table), error);
    if (table_state(table)->rows)
        return table_open_memory(table_state(table)->rows, table->path,
                                 &table_state(table)->options);
    if (path_is_pipe(table->path)) {
        (void)error_input(error, "%s must be read twice, and a pipe cannot be; save it as a file",
                          table->path);
        return NULL;
    }
    return table_open(table->path, &table_state(table)->options, error);
}
