/* The templates are built into the program, so a mistake in one is a bug, and asserts. */
#include "cli/lab/template.h"

#include <assert.h>
#include <inttypes.h>
#include <utf8proc.h>

#include "base/intern.h"
#include "base/parse/scan.h"
#include "base/random/random.h"
#include "input/yaml.h"

enum { MOST_ID_BYTES = 100 };

struct filler {
    const char *at;
    uint64_t seed;
    struct intern names;
    VEC(int64_t) values; /* by the id of the name */
    FILE *out;
};

bool student_id_check(const char *id, struct error *error)
{
    size_t length = strlen(id);
    bool is_valid =
        length > 0 && length <= MOST_ID_BYTES && !is_space(id[0]) && !is_space(id[length - 1]);

    for (const char *at = id; is_valid && *at;) {
        utf8proc_int32_t character = 0;
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)at, -1, &character);
        utf8proc_category_t category = utf8proc_category(character);

        /* The categories from ZL on are line breaks, controls and invisible characters. */
        is_valid = size > 0 && category != UTF8PROC_CATEGORY_CN && category < UTF8PROC_CATEGORY_ZL;
        at += is_valid ? size : 0;
    }
    if (strchr(id, '\r') || strstr(id, "\ufeff"))
        return error_input(error, "the id has a carriage return or a byte-order mark, as a list "
                                  "that was saved on Windows does; convert the list with dos2unix");
    return is_valid || error_input(error, "a student's id is 1 to 100 bytes of printable text with "
                                          "no space at either end, such as s1024");
}

static bool take(struct filler *filler, const char *word)
{
    filler->at += strspn(filler->at, " ");
    if (strncmp(filler->at, word, strlen(word)) != 0)
        return false;
    filler->at += strlen(word);
    return true;
}

static void require(struct filler *filler, const char *word)
{
    bool is_there = take(filler, word);

    assert(is_there);
    (void)is_there;
}

static size_t name_length(const char *at)
{
    return strspn(at, "abcdefghijklmnopqrstuvwxyz_");
}

static int64_t read_sum(struct filler *filler);

static int64_t read_factor(struct filler *filler)
{
    int64_t value = 0;

    if (take(filler, "(")) {
        value = read_sum(filler);
        require(filler, ")");
    } else if (!take_digits(&filler->at, 1, 9, &value)) {
        uint32_t id = intern_find(&filler->names, filler->at, name_length(filler->at));

        assert(id < filler->values.count);
        value = filler->values.items[id];
        filler->at += name_length(filler->at);
    }
    return value;
}

static int64_t read_product(struct filler *filler)
{
    int64_t value = read_factor(filler);

    while (take(filler, "*"))
        value *= read_factor(filler);
    return value;
}

static int64_t read_sum(struct filler *filler)
{
    int64_t value = read_product(filler);

    for (;;) {
        if (take(filler, "+"))
            value += read_product(filler);
        else if (take(filler, "-"))
            value -= read_product(filler);
        else
            return value;
    }
}

/* "NAME = LOW .. HIGH by STEP". Each name has a random stream of its own. */
static void read_draw(struct filler *filler)
{
    uint32_t id = intern_add(&filler->names, filler->at, name_length(filler->at));
    struct random random =
        random_start(seed_with_name(filler->seed, filler->names.keys.items[id].bytes));

    filler->at += name_length(filler->at);
    require(filler, "=");

    int64_t low = read_sum(filler), high = take(filler, "..") ? read_sum(filler) : low;
    int64_t step = take(filler, "by") ? read_sum(filler) : 1;

    require(filler, "\n");
    assert(id == filler->values.count && low <= high && step > 0);
    vec_push(&filler->values,
             low + step * (int64_t)random_below(&random, (uint64_t)((high - low) / step + 1)));
}

static void write_value(struct filler *filler)
{
    bool is_time = *filler->at == '@';

    filler->at += strlen("${");

    int64_t value = read_sum(filler);
    require(filler, "}");
    if (!is_time)
        fprintf(filler->out, "%" PRId64, value);
    if (is_time && value >= 60)
        fprintf(filler->out, "%" PRId64 "h", value / 60);
    if (is_time && (value % 60 != 0 || value == 0))
        fprintf(filler->out, "%" PRId64 "m", value % 60);
}

static void write_identity(const struct example *lab, const char *id, FILE *out)
{
    char *quoted = yaml_write(&(struct yaml){.key = "", .text = id, .is_quoted = true});

    fprintf(
        out,
        "#\n"
        "# These numbers are yours. Replace each ? with your prediction, such as 2h30m, 4.5 or\n"
        "# completed, and hand in this file. Change nothing else: it is marked against the lab\n"
        "# as it was given to you.\n"
        "\n"
        "lab: {name: %s, student: %s}\n",
        lab->name, quoted);
    free(quoted);
}

/* The identity goes after the comment with which the template begins. */
const char *lab_for_student(const struct example *lab, const char *id, struct arena *arena)
{
    char *text = NULL;
    size_t length;
    struct filler filler = {.at = lab->template,
                            .seed = seed_with_name(seed_with_name(0, lab->name), id),
                            .out = memory_stream(&text, &length)};

    while (take(&filler, "draw "))
        read_draw(&filler);
    require(&filler, "\n");
    for (const char *body = strstr(filler.at, "\n\n") + 1; *filler.at;) {
        if (filler.at == body)
            write_identity(lab, id, filler.out);
        if (strchr("$@", filler.at[0]) && filler.at[1] == '{')
            write_value(&filler);
        else
            fputc(*filler.at++, filler.out);
    }
    fclose(filler.out);

    const char *copy = arena_string(arena, text);
    free(text);
    intern_free(&filler.names);
    free(filler.values.items);
    return copy;
}
