#include "input/expect.h"

#include <string.h>

#include "base/parse/scan.h"
#include "base/suggest.h"
#include "model/record.h"

/* Longer signs first, so that <= is not read as <. */
static const struct {
    const char *sign;
    enum comparison comparison;
} signs[] = {
    {"<=", COMPARE_AT_MOST}, {">=", COMPARE_AT_LEAST}, {"==", COMPARE_EQUAL},
    {"≤", COMPARE_AT_MOST},  {"≥", COMPARE_AT_LEAST},  {"<", COMPARE_BELOW},
    {">", COMPARE_ABOVE},    {"=", COMPARE_EQUAL},
};

/* The last sign, since a name before it may hold one too. `*end` gets what follows it. */
static const char *find_sign(const char *text, enum comparison *comparison, const char **end)
{
    const char *found = NULL;

    *end = text;
    for (const char *at = text; *at; at++)
        for (size_t i = 0; i < COUNT_OF(signs) && at >= *end; i++)
            if (strncmp(at, signs[i].sign, strlen(signs[i].sign)) == 0) {
                found = at;
                *end = at + strlen(signs[i].sign);
                *comparison = signs[i].comparison;
            }
    return found;
}

static bool scope_has_figure(enum goal_scope scope, enum figure figure)
{
    if (figure == FIGURE_OVER_QUOTA_GPU_HOURS || figure == FIGURE_DENIED_GPU_HOURS)
        return scope == GOAL_RUN || scope == GOAL_QUOTA;
    return figure < SUMMARY_FIGURE_COUNT || scope == GOAL_JOB;
}

static bool read_figure(const char *name, struct goal *goal, struct error *error)
{
    const char *names[FIGURE_COUNT];
    enum figure figures[FIGURE_COUNT];
    size_t count = 0;
    int index;

    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (scope_has_figure(goal->scope, figure)) {
            names[count] = figure_names[figure];
            figures[count++] = figure;
        }
    if (!value_keyword(name, names, count, &index, error))
        return false;
    goal->figure = figures[index];
    return true;
}

static bool read_subject(char *subject, struct goal *goal, struct error *error)
{
    char *first_dot = strchr(subject, '.'), *last_dot = strrchr(subject, '.');

    if (!first_dot)
        return read_figure(subject, goal, error);
    *first_dot = *last_dot = '\0';
    if (first_dot == last_dot && strcmp(subject, "summary") == 0)
        return read_figure(last_dot + 1, goal, error);
    for (enum goal_scope scope = GOAL_QUOTA; scope < GOAL_SCOPE_COUNT; scope++)
        if (strcmp(subject, goal_scope_names[scope]) == 0)
            goal->scope = scope;
    if (first_dot == last_dot || goal->scope == GOAL_RUN)
        return error_input(error, "a goal is on FIGURE, quotas.NAME.FIGURE or jobs.NAME.COLUMN, or "
                                  "on a FIGURE of priorities.7-9, modules.NAME or users.NAME");
    goal->name = strcmp(first_dot + 1, "*") == 0 ? NULL : first_dot + 1;
    return read_figure(last_dot + 1, goal, error);
}

/* The names that a scenario has for one kind of thing. */
struct name_list {
    const struct scenario *scenario;
    const char *kind;
    const char *(*name_at)(const struct scenario *scenario, uint32_t id);
    uint32_t count;
};

static const char *quota_name(const struct scenario *scenario, uint32_t quota)
{
    return scenario->quotas[quota].name;
}

static const char *pool_name(const struct scenario *scenario, uint32_t pool)
{
    return scenario->pools[pool].name;
}

static const char *user_name(const struct scenario *scenario, uint32_t user)
{
    return scenario->table.users[user];
}

static struct name_list names_in_scope(const struct scenario *scenario, enum goal_scope scope)
{
    if (scope == GOAL_QUOTA)
        return (struct name_list){scenario, "quota", quota_name, scenario->quota_count};
    if (scope == GOAL_USER)
        return (struct name_list){scenario, "user", user_name, scenario->table.user_count};
    return (struct name_list){scenario, "job", scenario_job_name, scenario->table.count};
}

static bool covers_any(const struct goal *goal, struct name_list names)
{
    for (uint32_t id = 0; id < names.count; id++)
        if (goal_covers(goal, names.name_at(names.scenario, id)))
            return true;
    return false;
}

static bool check_name(const char *name, struct name_list names, struct error *error)
{
    struct suggestion suggestion = {.typed = name};

    if (covers_any(&(struct goal){.name = name}, names))
        return true;
    for (uint32_t id = 0; id < names.count; id++)
        suggestion_offer(&suggestion, names.name_at(names.scenario, id));
    if (suggestion.best)
        return error_input(error, "there is no %s named \"%s\"; did you mean \"%s\"?", names.kind,
                           name, suggestion.best);
    return error_input(error, "there is no %s named \"%s\"; name one that the scenario has",
                       names.kind, name);
}

static bool read_word(const char *word, const struct scenario *scenario, struct goal *goal,
                      struct error *error)
{
    bool is_module = goal->figure == FIGURE_MODULE;
    const char *const *words = is_module ? module_names : outcome_names;
    int index;

    goal->word = word;
    if (goal->comparison != COMPARE_EQUAL)
        return error_input(error, "%s is a word; compare it with ==", figure_names[goal->figure]);
    if (goal->figure == FIGURE_QUOTA)
        return check_name(word, names_in_scope(scenario, GOAL_QUOTA), error);
    if (goal->figure == FIGURE_POOL)
        return check_name(
            word, (struct name_list){scenario, "pool", pool_name, scenario->pool_count}, error);
    if (!value_keyword(word, words, is_module ? MODULE_COUNT : OUTCOME_COUNT, &index, error))
        return false;
    goal->word = words[index];
    return true;
}

static bool read_bound(const char *text, const struct scenario *scenario, struct goal *goal,
                       struct error *error)
{
    enum figure_unit unit = figure_unit(goal->figure);
    struct moment moment;

    if (unit == UNIT_WORD)
        return read_word(text, scenario, goal, error);
    if (value_real(text, &goal->bound, error))
        return true;
    if (unit != UNIT_SECONDS || !value_moment(text, scenario->zone, &moment, error))
        return false;
    if (moment.is_dated && goal->figure != FIGURE_SUBMIT && goal->figure != FIGURE_FIRST_START &&
        goal->figure != FIGURE_FINISH)
        return error_input(error, "%s is a length of time; write one such as 30m",
                           figure_names[goal->figure]);
    goal->bound = (double)moment_from_start(moment, scenario->start_unix_s).from_s;
    return true;
}

static bool read_module(struct goal *goal, struct error *error)
{
    int module;

    if (!value_keyword(goal->name, module_names, MODULE_COUNT, &module, error))
        return false;
    goal->name = module_names[module];
    goal->members = UINT32_C(1) << module;
    return true;
}

/* A name is a pattern only if nothing has that very name. */
static bool resolve_subject(const struct scenario *scenario, struct goal *goal, struct error *error)
{
    struct name_list names = names_in_scope(scenario, goal->scope);

    if (goal->scope == GOAL_USER && names.count == 0)
        return error_input(error, "no job has a user; give jobs a `user`, or write the goal on "
                                  "quotas instead");
    if (!goal->name)
        return true;
    if (goal->scope == GOAL_PRIORITY)
        return value_set(goal->name, MIN_PRIORITY, MAX_PRIORITY, &goal->members, error);
    if (goal->scope == GOAL_MODULE)
        return read_module(goal, error);
    if (!strpbrk(goal->name, "*?[") || covers_any(goal, names))
        return check_name(goal->name, names, error);
    goal->is_pattern = true;
    return covers_any(goal, names) ||
           error_input(error,
                       "no %s has a name that matches \"%s\"; * stands for any text, and ? "
                       "for one character",
                       names.kind, goal->name);
}

bool goal_parse(const char *text, const struct scenario *scenario, struct arena *arena,
                struct goal *goal, struct error *error)
{
    const char *bound;

    *goal = (struct goal){.text = arena_string(arena, text)};
    const char *sign = find_sign(text, &goal->comparison, &bound);
    char *subject = arena_trimmed(arena, text, sign ? sign : text);

    bound = arena_trimmed(arena, bound, text + strlen(text));
    if (!subject[0] || !bound[0] || strchr("!<>=", subject[strlen(subject) - 1]))
        return error_input(error,
                           "\"%s\" is not a goal; write one such as p95_wait < 2h, with <, <=, >, "
                           ">= or ==",
                           text);
    if (read_subject(subject, goal, error) && resolve_subject(scenario, goal, error) &&
        read_bound(bound, scenario, goal, error))
        return true;
    return error_input(error, "in \"%s\": %s", text, error->text);
}

bool goal_is_blank(const char *text)
{
    const char *sign = strstr(text, "=="), *bound = sign ? skip_spaces(sign + 2) : "";

    return *bound == '?' && is_at_end(bound + 1);
}

bool goals_parse(const char *const *texts, size_t count, const struct scenario *scenario,
                 struct arena *arena, struct goal_list *list, struct error *error)
{
    struct goal *goals = arena_alloc(arena, list->count + count, sizeof *goals);

    for (size_t i = 0; i < list->count; i++)
        goals[i] = list->items[i];
    for (size_t i = 0; i < count; i++)
        if (!goal_parse(texts[i], scenario, arena, &goals[list->count + i], error))
            return error_input(error, "--goal: %s", error->text);
    *list = (struct goal_list){goals, list->count + count};
    return true;
}

static bool is_on_jobs(const char *text)
{
    return strstr(text, "jobs.") || strstr(text, "priorities.") || strstr(text, "modules.") ||
           strstr(text, "users.");
}

/* Each goal on jobs goes through all the jobs. */
static bool check_job_goals(struct yaml_items list, uint32_t job_count, struct error *error)
{
    enum { MAX_JOB_CHECKS = 1000000000 };
    int64_t checks = 0;

    for (const struct yaml *item = list.items; item < list.items + list.count; item++)
        if (item->kind == YAML_SCALAR && is_on_jobs(item->text) &&
            (checks += job_count) > MAX_JOB_CHECKS)
            return field_error(error, item,
                               "the goals on jobs times the jobs are more than 1,000 million, "
                               "which is the limit; write goals on quotas instead");
    return true;
}

bool expect_read(struct load *load, const struct yaml *expect, struct error *error)
{
    struct scenario *scenario = load->scenario;
    struct yaml_items list = yaml_as_list(expect);
    struct goal *goals = arena_alloc(&scenario->arena, list.count, sizeof *goals);
    uint32_t count = 0;

    if (list.count > 0 && !check_job_goals(list, scenario->table.count, error))
        return false;
    for (uint32_t i = 0; i < list.count; i++) {
        const struct yaml *item = &list.items[i];

        if (item->kind != YAML_SCALAR)
            return field_error(error, item, "a goal is one line of text, such as p95_wait < 2h");
        if (!goal_is_blank(item->text) &&
            !goal_parse(item->text, scenario, &scenario->arena, &goals[count++], error))
            return field_failed(item, error);
    }
    scenario->goals = goals;
    scenario->goal_count = count;
    return true;
}
