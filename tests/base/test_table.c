#include "tests/support/unit.h"

#include <string.h>

#include "base/random/random.h"
#include "base/table/table.h"
#include "tests/support/scratch.h"

static bool wants(const void *context, const char *heading)
{
    (void)context;
    return heading_is_any(heading, WORDS("name", "run", "at", "time", "date"));
}

/* A cell by its heading: `run` is a duration, `name` and `note` are text, and the rest are times.
 */
static bool show_cell(struct table *table, uint32_t column, FILE *out, struct error *error)
{
    const char *heading = table->columns[column].heading;
    struct moment moment = {0};

    if (!*heading || heading_is_any(heading, WORDS("name", "note")))
        return fprintf(out, "<%s>", table->cells[column].text);
    if (heading_is(heading, "run") ? !table_duration(table, column, &moment.at_s, error)
                                   : !table_moment(table, column, &moment, error))
        return false;
    return fprintf(out, "<%s%lld>", moment.is_dated ? "@" : "", (long long)moment.at_s);
}

/* Every cell, or up to the first failure and then its message less the file's name. */
static char *show_table(const char *text)
{
    struct scratch file = scratch_create(text, strlen(text));
    struct error error = {0};
    struct table *table = table_open(file.path, &(struct table_options){.wants = wants}, &error);
    bool is_good = table;
    enum table_step step = TABLE_FAILED;
    char *shown;
    size_t length;
    FILE *out = memory_stream(&shown, &length);

    while (is_good && (step = table_next(table, &error)) == TABLE_ROW)
        for (uint32_t i = 0; is_good && i < table->column_count; i++)
            is_good = show_cell(table, i, out, &error);
    if (step != TABLE_END)
        fputs(error.text + strlen(file.path), out);
    fclose(out);
    table_close(table);
    scratch_destroy(file);
    return shown;
}

#define PLAIN "<a><1><b><2>"

/* A result that ends in a space need only begin so. */
static const struct row {
    const char *name, *text, *result;
} rows[] = {
    {"no last line end", "name,run\na,1\nb,2", PLAIN},
    {"three kinds of line end", "name,run\r\na,1\rb,2\n", PLAIN},
    {"semicolons and padding", " Name ; RUN\n a ;1 \n\u00a0b; 2\n", PLAIN},
    {"tabs", "name\trun\na\t1\nb\t2\n", PLAIN},
    {"runs of spaces", "  name   run\n  a \t 1\n  b     2  \n", PLAIN},
    {"psql", " name | run\n------+----\n a    |   1\n b    |   2\n(2 rows)\n\n", PLAIN},
    {"titles", "sep=;\nJobs, by name and run time\nDate;today\n\nname;run\na;1\nb;2\n", PLAIN},
    {"comments", "# name, run\nname,run\n# x,3\na,1\n#c\n\n,\nb,2\n", PLAIN},
    {"a header that is a comment", "#name,run\na,1\nb,2\n", PLAIN},
    {"two files joined", "name,run\na,1\n\ufeffname,run\nb,2\n", PLAIN},
    {"a last row of totals", "name,run\na,1\nb,2\nTotal,3\n\n", PLAIN},
    {"empty cells at the end", "name,run\na,1,,\nb,2,\n", PLAIN},
    {"total as a name", "name,run\ntotal,1\n#7,2\n", "<total><1><#7><2>"},
    {"quotes", "name,run\n\"a\"\"b\"\"\n,c\",\"1\"\n", "<a\"b\"\n,c><1>"},
    {"a stray quote swallows no row", "name,run\n\"a,1\nb\",2\n", "<\"a><1><b\"><2>"},
    {"a short row", "name,run\na\n", ":2: the row has 1 cell, and the header on line 1 has 2; "},
    {"a wide row", "name,run\na,1,5\n", ":2: the row has 3 cells, "},
    {"a wide row under a blank heading", "name,run,\na,1,5,\n", ":2: the row has 4 cells, "},
    {"the place of a bad cell", "name,run\n\"a\nb\",1\n\u00e9,x\n", "<a\nb><1><\u00e9>:4:3: run: "},
    {"nothing", "\n\n", ": the file is empty; "},

    {"units in headings", "run (min),run_ms,runHours,run in days\n2,1500,1,1\n",
     "<120><2><3600><86400>"},
    {"a row of units", "name,run\n,min\na,2\nb,1h\n", "<a><120><b><3600>"},
    {"an unknown unit", "run (months)\n2\n", ":2:1: run (months): \"months\" is no unit "},
    {"a later decimal comma tells", "name;run\na;1.500\nb;2,6\n", "<a><1500><b><3>"},
    {"a later decimal point tells", "name;run\na;1,500\nb;2.6\n", "<a><1500><b><3>"},
    {"a list tells nothing", "run|note\n1.500|0,1\n", "<2><0,1>"},
    {"nothing tells", "name;run\na;1,500\n", "<a>:2:3: run: \"1,500\" is ambiguous: "},
    {"nor of a point among semicolons", "name;run\na;1.500\n",
     "<a>:2:3: run: \"1.500\" is ambiguous: "},
    {"thousands in quotes", "name,run\na,\"1,500\"\n", "<a><1500>"},

    {"a later date tells", "name,at\na,1/2/1970\nb,13/1/1970\n", "<a><@2678400><b><@1036800>"},
    {"one order for all dates", "name,at\na,1/13/1970\nb,13/1/1970\n",
     "<a><@1036800><b>:3:3: at: "},
    {"no date tells", "name,at\na,1/2/1970\n", "<a>:2:3: at: \"1/2/1970\" is ambiguous: "},
    {"Unix times", "at,time\n1700000000.0,1700000000499\n", "<@1700000000><@1700000000>"},
    {"seconds among Unix times", "at\n1700000000\n60\n", "<@1700000000>:3:1: at: \"60\" is no "},
    {"a spreadsheet's days", "at\n46023\n46023.500001\n", "<@1767225600><@1767268800>"},
    {"seconds that could be those", "at\n46023\n46024.5\n", "<46023><46025>"},
    {"a packed day", "date\n20260101\n", "<@1767225600>"},
    {"day and time apart", "date,time\n1970-01-02,00:01:00\n", "<@86400><@86460>"},
    {"digits by the word", "at\n1\n12345678\n123456789\n9:\n", "<1><12345678><123456789>:5:1: "},
};

static void check_row(void **state)
{
    const struct row *row = *state;
    char *shown = show_table(row->text);
    size_t length = strlen(row->result);

    if (row->result[length - 1] == ' ' && strlen(shown) > length)
        shown[length] = '\0';
    assert_string_equal(shown, row->result);
    free(shown);
}

/* Any text between two letters, in quotes where it needs them and sometimes where it does not. */
static void write_name(struct random *random, char separator, FILE *file, FILE *expected)
{
    static const char characters[] = "abcdefgh12 ,;|\t\"#-";
    char name[24] = "x";
    size_t length = 1 + random_below(random, 20);

    for (size_t i = 1; i < length; i++)
        name[i] = characters[random_below(random, i % 4 ? 10 : sizeof characters - 1)];
    name[length] = 'y';
    fprintf(expected, "<%s>", name);
    if (!strchr(name, separator) && random_below(random, 8)) {
        fputs(name, file);
        return;
    }
    fputc('"', file);
    for (const char *at = name; *at; at++)
        fprintf(file, *at == '"' ? "\"%c" : "%c", *at);
    fputc('"', file);
}

/* The last is longer than the reader's buffer, so that rows straddle its reads. */
/* `before`, then `repeated` so many times that it fills more than one read, and then `after`. */
static void check_long_table(const char *before, const char *repeated, const char *after)
{
    char *text;
    size_t length;
    FILE *out = memory_stream(&text, &length);

    fputs(before, out);
    while (ftell(out) < 100000)
        fputs(repeated, out);
    fputs(after, out);
    fclose(out);

    char *shown = show_table(text);
    assert_string_equal(shown, PLAIN);
    free(shown);
    free(text);
}

static void the_header_and_the_totals_are_found_beyond_the_first_read(void **state)
{
    (void)state;
    check_long_table("", "\n", "name;run\na;1\nb;2\n");
    check_long_table("name,run\na,1\nb,2\nTotal,3\n", ",\n", "");
}

static void random_tables_read_back(void **state)
{
    (void)state;
    enum { ROUNDS = 60 };
    struct random random = random_start(1);

    for (int round = 1; round <= ROUNDS; round++) {
        char separator = ",;|\t"[round % 4], *text, *expected;
        const char *end = (const char *[]){"\r\n", "\n", "\r"}[round % 3];
        size_t text_length, expected_length;
        FILE *file = memory_stream(&text, &text_length);
        FILE *result = memory_stream(&expected, &expected_length);

        fprintf(file, "name%crun%s", separator, end);
        for (int row = 0; row < (round == ROUNDS ? 100000 : round); row++) {
            unsigned run_s = (unsigned)(random_bits(&random) >> (33 + random_below(&random, 31)));

            write_name(&random, separator, file, result);
            fprintf(file, "%c%.*s%u%s", separator, row % 9 == 8, " ", run_s, end);
            fprintf(result, "<%u>", run_s);
        }
        fclose(file);
        fclose(result);
        char *shown = show_table(text);
        assert_true(strcmp(shown, expected) == 0);
        free(shown);
        free(expected);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_tables_read_back),
        cmocka_unit_test(the_header_and_the_totals_are_found_beyond_the_first_read)};

    return run_rows(rows, check_row) + cmocka_run_group_tests(tests, NULL, NULL);
}
