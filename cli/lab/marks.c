#include "cli/lab/marks.h"

#include <string.h>

#include "base/parse/scan.h"
#include "base/parse/text.h"
#include "base/system/path.h"
#include "cli/lab/template.h"
#include "input/expect.h"
#include "report/analysis/goals.h"
#include "study/simulation.h"

enum { MOST_FILE_BYTES = 256 * 1024 };

struct marker {
    struct marks *marks;
    struct arena *arena;  /* of the marks */
    struct arena scratch; /* for the trees and the goals */
    struct source *source;
};

void marks_add_note(struct marks *marks, const char *note, struct arena *arena)
{
    marks->note =
        marks->note ? arena_printf(arena, "%s; %s", marks->note, note) : arena_string(arena, note);
}

/* Is a prediction about the same figure as a question, which is "FIGURE == ?"? */
static bool is_answer_to(const char *prediction, const char *question)
{
    size_t length = strcspn(question, " ");

    prediction = skip_spaces(prediction);
    if (strncmp(prediction, question, length) != 0)
        return false;

    char sign = *skip_spaces(prediction + length);
    return sign && strchr("=<>", sign) && !goal_is_blank(prediction);
}

/* A bound, or several different answers, would be right more often than one number. */
static bool is_right(struct marker *marker, const struct simulation *simulation,
                     const char *question, struct yaml_items predictions)
{
    bool is_answered = false, are_all_right = true;
    struct error error;
    struct goal goal;

    for (uint32_t i = 0; i < predictions.count && are_all_right; i++) {
        const struct yaml *item = &predictions.items[i];

        if (item->kind != YAML_SCALAR || !is_answer_to(item->text, question))
            continue;
        is_answered = true;

        bool is_read =
            goal_parse(item->text, simulation->scenario, &marker->scratch, &goal, &error);
        if (!is_read || goal.comparison != COMPARE_EQUAL) {
            marks_add_note(
                marker->marks,
                arena_printf(&marker->scratch, "the answer on line %u %s (%.80s)", item->place.line,
                             is_read ? "is not one value after ==" : "cannot be read", item->text),
                marker->arena);
            are_all_right = false;
        } else {
            are_all_right = goal_judge(&goal, simulation->analysis).is_met;
        }
    }
    marker->marks->answered += is_answered;
    return is_answered && are_all_right;
}

/* `asked` and `given` are the mappings that hold an `expect`: the top level, or a variant. */
static bool mark_run(struct marker *marker, const char *variant, const struct yaml *asked,
                     const struct yaml *given, struct error *error)
{
    struct yaml_items questions = yaml_as_list(yaml_get(asked, "expect"));
    struct simulation simulation = {0};
    struct marks *marks = marker->marks;
    bool ok =
        simulation_run(&simulation, &(struct subject){marker->source, {.variant = variant}}, error);

    for (uint32_t i = 0; ok && i < questions.count; i++) {
        const char *question = questions.items[i].text;

        marks->questions++;
        if (is_right(marker, &simulation, question, yaml_as_list(yaml_get(given, "expect"))))
            marks->right++;
        else
            vec_push(&marks->missed,
                     arena_printf(marker->arena, "%s%s%.*s", variant ? variant : "",
                                  variant ? ": " : "", (int)strcspn(question, " "), question));
    }
    simulation_end(&simulation);
    return ok;
}

/* YAML tools rewrite `on` and `off` as `true` and `false`. */
static bool are_same_scalars(const char *a, const char *b)
{
    bool a_truth, b_truth;
    struct error ignored;

    return strcmp(a, b) == 0 || (is_letter(*a) && value_bool(a, &a_truth, &ignored) &&
                                 value_bool(b, &b_truth, &ignored) && a_truth == b_truth);
}

/* Are two trees the same, apart from their predictions? */
static bool is_unedited(const struct yaml *asked, const struct yaml *given)
{
    if (!given || asked->kind != given->kind)
        return false;
    if (asked->kind == YAML_SCALAR)
        return are_same_scalars(asked->text, given->text);
    if (asked->count - (yaml_get(asked, "expect") != NULL) !=
        given->count - (yaml_get(given, "expect") != NULL))
        return false;
    for (uint32_t i = 0; i < asked->count; i++) {
        const struct yaml *item = &asked->items[i];

        if (strcmp(item->key, "expect") != 0 &&
            !is_unedited(item,
                         asked->kind == YAML_MAP ? yaml_get(given, item->key) : &given->items[i]))
            return false;
    }
    return true;
}

static bool mark_runs(struct marker *marker, const struct yaml *given, struct error *error)
{
    const struct yaml *asked = source_base_tree(marker->source);
    const struct yaml *variants = yaml_get(asked, "variants");

    if (!is_unedited(asked, given))
        marks_add_note(marker->marks, "the scenario was edited, and the edits do not count",
                       marker->arena);
    if (!mark_run(marker, NULL, asked, given, error))
        return false;
    for (uint32_t i = 0; variants && i < variants->count; i++) {
        const char *name = variants->items[i].key;

        if (!mark_run(marker, name, &variants->items[i],
                      yaml_get(yaml_get(given, "variants"), name), error))
            return false;
    }
    return true;
}

static const struct yaml *read_file(const char *path, struct arena *arena, struct error *error)
{
    /* A pipe could keep the marking of a whole class waiting. */
    if (path_is_pipe(path)) {
        (void)error_at(
            error, (struct place){.file = path},
            "this is not a plain file; name each student's file, as in handed-in/*.yaml");
        return NULL;
    }

    char *text = text_load(path, MOST_FILE_BYTES, NULL, error);
    const struct yaml *tree = text ? source_parse(path, text, arena, error) : NULL;

    free(text);
    return tree;
}

static bool mark_file(struct marker *marker, const struct examples *examples, struct error *error)
{
    struct marks *marks = marker->marks;
    const struct yaml *given = read_file(marks->path, &marker->scratch, error);
    const struct yaml *name = yaml_get(yaml_get(given, "lab"), "name");
    const struct yaml *student = yaml_get(yaml_get(given, "lab"), "student");

    if (!given)
        return false;
    if (!name || !student || name->kind != YAML_SCALAR || student->kind != YAML_SCALAR)
        return error_at(error, (struct place){.file = marks->path},
                        "it has no `lab` with a name and a student; a lab to hand in is made with "
                        "`quotasim init --example LAB --student ID`");

    const struct example *lab = examples_find(examples, name->text, error);
    if (!lab || !lab->template)
        return error_at(error, name->place,
                        "there is no lab of this name; `quotasim init --list` shows them");
    if (!student_id_check(student->text, error))
        return error_at(error, student->place, "%s", error->text);
    marker->source =
        source_open_text(lab->name, lab_for_student(lab, student->text, &marker->scratch), error);
    if (!marker->source || !mark_runs(marker, given, error))
        return false;
    marks->lab = lab->name;
    marks->student = arena_string(marker->arena, student->text);
    return true;
}

struct marks marks_of_file(const char *path, const struct examples *examples, struct arena *arena)
{
    struct marks marks = {.path = path};
    struct marker marker = {.marks = &marks, .arena = arena};
    struct error error;

    if (!mark_file(&marker, examples, &error)) {
        free((void *)marks.missed.items);
        marks = (struct marks){.path = path, .note = arena_string(arena, error.text)};
    }
    source_close(marker.source);
    arena_free(&marker.scratch);
    return marks;
}
