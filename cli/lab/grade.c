/* grade.c - mark the labs that a class handed in. */
#include <string.h>

#include "base/intern.h"
#include "cli/common/shared.h"
#include "cli/lab/marks.h"
#include "report/format/export/csv.h"
#include "report/format/grid.h"
#include "report/format/json.h"

static void print_table(const struct marks *all, size_t count)
{
    struct terminal terminal = terminal_open(stdout);
    struct grid grid = {0};

    grid_column(&grid, ALIGN_LEFT, "File");
    grid_column(&grid, ALIGN_LEFT, "Student");
    grid_column(&grid, ALIGN_LEFT, "Lab");
    grid_column(&grid, ALIGN_RIGHT, "Questions");
    grid_column(&grid, ALIGN_RIGHT, "Answered");
    grid_column(&grid, ALIGN_RIGHT, "Right");
    grid_column(&grid, ALIGN_WRAP, "Note");
    for (const struct marks *marks = all; marks < all + count; marks++) {
        const uint32_t counts[] = {marks->questions, marks->answered, marks->right};

        grid_text(&grid, marks->path);
        grid_text(&grid, marks->lab ? marks->student : "-");
        grid_text(&grid, marks->lab ? marks->lab : "-");
        for (size_t i = 0; i < COUNT_OF(counts); i++)
            grid_cell(&grid, STYLE_PLAIN, "%u", counts[i]);
        grid_text(&grid, marks->note ? marks->note : "");
    }
    grid_print(&grid, &terminal);
}

static void print_csv(const struct marks *all, size_t count)
{
    static const char *const titles[] = {"file",  "student",  "lab", "questions",
                                         "right", "answered", "note"};
    struct csv csv = {.file = stdout};

    for (size_t i = 0; i < COUNT_OF(titles); i++)
        csv_text(&csv, titles[i]);
    csv_end_row(&csv);
    for (const struct marks *marks = all; marks < all + count; marks++) {
        csv_text(&csv, marks->path);
        csv_text(&csv, marks->student);
        csv_text(&csv, marks->lab);
        csv_number(&csv, marks->questions);
        csv_number(&csv, marks->right);
        csv_number(&csv, marks->answered);
        csv_text(&csv, marks->note);
        csv_end_row(&csv);
    }
}

static void print_json(const struct marks *all, size_t count)
{
    struct json_writer json = {.file = stdout};

    json_open_object(&json, NULL);
    json_open_array(&json, "results");
    for (const struct marks *marks = all; marks < all + count; marks++) {
        json_open_object(&json, NULL);
        json_put_text(&json, "file", marks->path);
        json_put_text(&json, "student", marks->student);
        json_put_text(&json, "lab", marks->lab);
        json_put_unsigned(&json, "questions", marks->questions);
        json_put_unsigned(&json, "right", marks->right);
        json_put_unsigned(&json, "answered", marks->answered);
        json_put_text(&json, "note", marks->note);
        json_open_array(&json, "missed");
        for (size_t i = 0; i < marks->missed.count; i++)
            json_put_text(&json, NULL, marks->missed.items[i]);
        json_close(&json);
        json_close(&json);
    }
    json_close(&json);
    json_close(&json);
}

/* A copy of another student's file has that student's id. */
static void note_repeats(struct marks *all, size_t count, struct arena *arena)
{
    struct intern papers = {0};
    struct marks **firsts = (struct marks **)memory_zeroed(count, sizeof *firsts);
    bool *is_noted = memory_zeroed(count, sizeof *is_noted);

    for (struct marks *marks = all; marks < all + count; marks++) {
        if (!marks->lab)
            continue;

        const char *paper = arena_printf(arena, "%s %s", marks->lab, marks->student);
        uint32_t id = intern_add(&papers, paper, strlen(paper));

        if (!firsts[id]) {
            firsts[id] = marks;
            continue;
        }
        marks_add_note(marks, arena_printf(arena, "%s has the same id", firsts[id]->path), arena);
        if (!is_noted[id])
            marks_add_note(firsts[id], arena_printf(arena, "%s has the same id", marks->path),
                           arena);
        is_noted[id] = true;
    }
    intern_free(&papers);
    free((void *)firsts);
    free(is_noted);
}

static bool run_grade(const struct arguments *arguments, struct error *error)
{
    if (!arguments_exclude(arguments, "--csv", "--json", error))
        return false;

    struct arena arena = {0};
    struct examples examples = examples_list(&arena);
    size_t count = arguments->operands.count, unmarked = 0;
    struct marks *all = arena_alloc(&arena, count, sizeof *all);
    const char *first_problem = NULL;

    for (size_t i = 0; i < count; i++) {
        all[i] = marks_of_file(arguments->operands.items[i], &examples, &arena);
        if (!all[i].lab && unmarked++ == 0)
            first_problem = all[i].note;
    }
    note_repeats(all, count, &arena);
    if (argument_given(arguments, "--json"))
        print_json(all, count);
    else if (argument_given(arguments, "--csv"))
        print_csv(all, count);
    else
        print_table(all, count);
    if (unmarked > 0)
        (void)error_input(error, "%zu of the files could not be marked%s: %s", unmarked,
                          unmarked > 1 ? ", such as" : "", first_problem);
    for (size_t i = 0; i < count; i++)
        free((void *)all[i].missed.items);
    arena_free(&arena);
    return unmarked == 0;
}

static const struct flag grade_flags[] = {
    {"--csv", NULL, "print the marks as CSV, for a spreadsheet", false},
    {0},
};

const struct command grade_command = {
    .name = "grade",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "mark the predictions in the labs that students handed in",
    .details =
        "Each FILE was made by `init --example LAB --student ID`. The lab is made again from "
        "the student's id, so edits to its scenario do not count.\n"
        "A file that cannot be marked gets a row that says why, and the exit status is "
        "then 2.",
    .example = "grade handed-in/*.yaml\ngrade handed-in/*.yaml --csv > marks.csv",
    .flags = {grade_flags, json_flags},
    .run = run_grade,
};
