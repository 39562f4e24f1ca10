#include "tests/fuzz/mutate.h"

#include <stdbool.h>
#include <string.h>

#include "base/memory.h"

struct text_piece {
    size_t from, to;
};

/* clang-format off */
static const char *const awkward[] = {
    "", "0", "1", "-1", "2", "0.5", "0.0001", "1e-9", "1e30", "1000", "65536", "2147483647",
    "2147483648", "4294967296", "9007199254740993", "9223372036854775807", "-9223372036854775808",
    "nan", "null", "true", "false", "[]", "{}", "[null]", "[[]]", "[{}]", "\"\"", "\" \"", "~", "*",
    "a.b", "a: b", "a #b", "a'b", "a\\nb", "a\\u0000b", "\\u2028", "\xc3\xa9", "\xff", "root",
    "cluster", "default", "off", "unlimited", "100%", "1m", "8Ei", "99999d", "36500-00:00:00",
    "0001-01-01T00:00:00Z", "1970-01-01T00:00:00Z", "2069-12-31T23:59:59", "9999-12-31T23:59:59Z",
};
/* clang-format on */

static bool is_one_of(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

/* A run of bytes that has none of `ends` in it, at a random place. */
static struct text_piece pick_run(const struct fuzz_text *text, const char *ends,
                                  struct random *random)
{
    size_t at = random_below(random, text->size + 1);

    while (at < text->size && is_one_of(text->bytes[at], ends))
        at++;

    struct text_piece run = {at, at};
    while (run.from > 0 && !is_one_of(text->bytes[run.from - 1], ends))
        run.from--;
    while (run.to < text->size && !is_one_of(text->bytes[run.to], ends))
        run.to++;
    return run;
}

static struct text_piece pick_line(const struct fuzz_text *text, struct random *random)
{
    struct text_piece line = pick_run(text, "\n", random);

    line.to += line.to < text->size;
    return line;
}

/* The next mapping or list, with all that is in it. */
static struct text_piece pick_brackets(const struct fuzz_text *text, struct random *random)
{
    size_t from = random_below(random, text->size + 1);

    while (from < text->size && !is_one_of(text->bytes[from], "{["))
        from++;

    size_t to = from;
    for (int depth = 0; to < text->size && (depth > 0 || to == from); to++)
        depth += is_one_of(text->bytes[to], "{[") - is_one_of(text->bytes[to], "}]");
    return (struct text_piece){from, to};
}

static struct text_piece pick(const struct fuzz_text *text, uint64_t kind, struct random *random)
{
    static const char *const word_ends[] = {"\n ,;|={}[]\"':/-",
                                            "\n ,;|={}[]\"':", "\n ,;|={}[]\"'", "\n ,;|={}[]:"};

    if (kind < COUNT_OF(word_ends))
        return pick_run(text, word_ends[kind], random);
    return kind == COUNT_OF(word_ends) ? pick_line(text, random) : pick_brackets(text, random);
}

static void replace(struct fuzz_text *text, struct text_piece old, const char *bytes, size_t count)
{
    size_t size = text->size - (old.to - old.from) + count;

    if (size > text->room)
        return;

    char *copy = memcpy(memory_zeroed(count, 1), bytes, count);
    memmove(text->bytes + old.from + count, text->bytes + old.to, text->size - old.to);
    memcpy(text->bytes + old.from, copy, count);
    text->size = size;
    free(copy);
}

/* A piece gives way to an awkward value or to another piece of its kind, or a line is added. */
void fuzz_mutate(struct fuzz_text *text, struct random *random)
{
    enum { PIECE_KINDS = 6 };
    uint64_t kind = random_below(random, PIECE_KINDS), change = random_below(random, 10);
    struct text_piece old = pick(text, kind, random), other = pick(text, kind, random);
    const char *value = change == 0 ? "" : awkward[random_below(random, COUNT_OF(awkward))];

    if (change == 9) {
        other = pick_line(text, random);
        old = pick_line(text, random);
        old.to = old.from;
    }
    if (change < 6)
        replace(text, old, value, strlen(value));
    else
        replace(text, old, text->bytes + other.from, other.to - other.from);
}
