#include "input/jobs/utilization.h"

#include "input/capacity/windows.h"
#include "input/series/match/account.h"
#include "input/yaml/draw.h"

#define FIRST_FORM (NO_READING - 1)

/* A job's profile is this plus its place in `pending`, until it has been matched. */
#define FIRST_PENDING (UINT32_C(1) << 31)

struct form {
    enum { FORM_FIXED, FORM_DRAWN, FORM_NAMED, FORM_RANDOM, FORM_MATCHED } kind;
    uint32_t profile; /* the fixed one */
    struct distribution gpu, memory;
    uint32_t file;         /* of the last three kinds */
    struct measured named; /* the series that `series` names */
};

/* A file of readings, and the jobs that look for their own in it. */
struct measured_file {
    const struct series_set *set;
    struct job_identities askers;
    uint32_t *profiles; /* by asker, once they are matched */
};

struct pending_utilization {
    uint32_t file, asker;
};

struct utilization {
    struct load *load;
    struct series_cache *series;
    struct job_store *store;
    VEC(struct form) forms;
    /* The profile of each constant reading, and of each series by the address of its steps. */
    struct intern readings, series_steps;
    VEC(uint32_t) reading_profiles, series_profiles;
    int64_t last_value; /* whose profile is `last_profile`; rows in a run often have the same */
    uint32_t last_profile;

    struct intern sets; /* by their addresses, with the ids of `files` */
    VEC(struct measured_file) files;
    VEC(struct pending_utilization) pending;
    struct match_account account;
    struct note_list notes;
};

static uint32_t add_profile(struct utilization *utilization, struct profile profile)
{
    vec_push(&utilization->store->profiles, profile);
    return (uint32_t)utilization->store->profiles.count - 1;
}

static uint32_t constant_profile(struct utilization *utilization, int64_t gpu_ppm,
                                 int64_t memory_ppm)
{
    struct reading reading = {(int32_t)gpu_ppm, (int32_t)memory_ppm};
    uint32_t id = intern_add(&utilization->readings, &reading, sizeof reading);

    if (id == utilization->reading_profiles.count) {
        struct profile_step *step = arena_alloc(&utilization->store->arena, 1, sizeof *step);

        step->reading = reading;
        vec_push(&utilization->reading_profiles,
                 add_profile(utilization, profile_make(step, 1, 0)));
    }
    return utilization->reading_profiles.items[id];
}

struct utilization *utilization_create(struct load *load, struct series_cache *series,
                                       struct job_store *store)
{
    struct utilization *utilization = memory_zeroed(1, sizeof *utilization);

    *utilization = (struct utilization){
        .load = load, .series = series, .store = store, .last_value = NO_READING};
    utilization->last_profile = constant_profile(utilization, NO_READING, NO_READING);
    return utilization;
}

void utilization_destroy(struct utilization *utilization)
{
    free(utilization->forms.items);
    intern_free(&utilization->readings);
    intern_free(&utilization->sets);
    free(utilization->reading_profiles.items);
    intern_free(&utilization->series_steps);
    free(utilization->series_profiles.items);
    for (size_t i = 0; i < utilization->files.count; i++) {
        job_identities_free(&utilization->files.items[i].askers);
        free(utilization->files.items[i].profiles);
    }
    free(utilization->files.items);
    free(utilization->pending.items);
    account_free(&utilization->account);
    note_list_free(&utilization->notes);
    free(utilization);
}

static bool read_share(void *unused, const struct yaml *node, int64_t *ppm, struct error *error)
{
    (void)unused;
    *ppm = NO_READING;
    return field_is_none(node) || field_percent(node, ppm, error);
}

static bool read_drawn_share(struct utilization *utilization, const struct yaml *node,
                             struct distribution *share, struct error *error)
{
    struct draw_type type = {read_share, NULL, 0, PPM};

    *share = distribution_constant(NO_READING);
    if (node && !draw_read(node, &type, &utilization->store->arena, share, error))
        return false;
    share->step = UTILIZATION_STEP_PPM;
    return true;
}

static bool read_reading(struct utilization *utilization, const struct yaml *map, struct form *form,
                         struct error *error)
{
    static const char *const keys[] = {"gpu", "memory", "file"};

    if (!field_keys(map, keys, COUNT_OF(keys), error) ||
        !read_drawn_share(utilization, yaml_get(map, "gpu"), &form->gpu, error) ||
        !read_drawn_share(utilization, yaml_get(map, "memory"), &form->memory, error))
        return false;
    if (form->gpu.kind == DISTRIBUTION_CONSTANT && form->memory.kind == DISTRIBUTION_CONSTANT)
        form->profile = constant_profile(utilization, form->gpu.center, form->memory.center);
    else
        form->kind = FORM_DRAWN;
    return true;
}

static bool read_step(const struct yaml *map, bool is_last, struct profile_step *step,
                      int64_t *at_s, struct error *error)
{
    static const char *const keys[] = {"for", "gpu", "memory"};
    int64_t gpu_ppm, memory_ppm;

    if (!field_keys(map, keys, COUNT_OF(keys), error) ||
        !read_share(NULL, yaml_get(map, "gpu"), &gpu_ppm, error) ||
        !read_share(NULL, yaml_get(map, "memory"), &memory_ppm, error))
        return false;
    *step = (struct profile_step){*at_s, {(int32_t)gpu_ppm, (int32_t)memory_ppm}, {0}};
    return windows_read_step(map, is_last, at_s, error);
}

static bool read_steps(struct utilization *utilization, const struct yaml *list, struct form *form,
                       struct error *error)
{
    struct profile_step *steps =
        arena_alloc(&utilization->store->arena, list->count, sizeof *steps);
    int64_t at_s = 0;

    if (list->count == 0)
        return field_error(error, list, "there are no steps; write [{for: 1h, gpu: 80}, {gpu: 0}]");
    for (uint32_t i = 0; i < list->count; i++)
        if (!read_step(&list->items[i], i + 1 == list->count, &steps[i], &at_s, error))
            return false;
    form->profile = add_profile(utilization, profile_make(steps, list->count, at_s));
    return true;
}

static void pass_on(struct utilization *utilization, const struct note *notes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        load_note(utilization->load, notes[i].is_warning, "%s", notes[i].text);
}

static bool read_series(struct utilization *utilization, const struct yaml *map, struct form *form,
                        struct error *error)
{
    const struct yaml *series = yaml_get(map, "series");
    const char *name = NULL;
    const struct series_set *set =
        series_cache_get(utilization->series, utilization->load, map, error);

    if (!set || !field_text(series, &name, error))
        return false;
    form->file = intern_add(&utilization->sets, (const void *)&set, sizeof(void *));
    if (form->file == utilization->files.count) {
        vec_push(&utilization->files, (struct measured_file){.set = set});
        pass_on(utilization, set->notes, set->note_count);
    }
    form->kind = !name ? FORM_MATCHED : value_is_word(name, "any") ? FORM_RANDOM : FORM_NAMED;
    return form->kind != FORM_NAMED ||
           series_find(set, name, &form->named, &utilization->notes, error) ||
           field_failed(series, error);
}

bool utilization_read(struct utilization *utilization, const struct yaml *node, int64_t *value,
                      struct error *error)
{
    struct form form = {.kind = FORM_FIXED};

    if (node->kind == YAML_SCALAR)
        return read_share(NULL, node, value, error);
    if (node->kind == YAML_LIST ? !read_steps(utilization, node, &form, error)
        : yaml_get(node, "file") || yaml_get(node, "series")
            ? !read_series(utilization, node, &form, error)
            : !read_reading(utilization, node, &form, error))
        return false;
    *value = FIRST_FORM - (int64_t)utilization->forms.count;
    vec_push(&utilization->forms, form);
    return true;
}

static const struct form *form_of(const struct utilization *utilization, int64_t value)
{
    return &utilization->forms.items[FIRST_FORM - value];
}

bool utilization_varies(const struct utilization *utilization, int64_t value)
{
    return value <= FIRST_FORM && form_of(utilization, value)->kind != FORM_FIXED;
}

/* Jobs that take the whole of a series share one profile. NULL stands for no readings. */
static uint32_t measured_profile(struct utilization *utilization, const struct profile *profile)
{
    if (!profile)
        return constant_profile(utilization, NO_READING, NO_READING);

    uint32_t id =
        intern_add(&utilization->series_steps, (const void *)&profile->steps, sizeof(void *));
    if (id == utilization->series_profiles.count)
        vec_push(&utilization->series_profiles, add_profile(utilization, *profile));
    return utilization->series_profiles.items[id];
}

static uint32_t series_profile(struct utilization *utilization, const struct form *form,
                               const struct job_identity *job, struct random *random)
{
    struct measured_file *file = &utilization->files.items[form->file];
    const struct series_set *set = file->set;
    struct measured measured = form->named;
    struct profile profile;

    if (form->kind == FORM_MATCHED || (form->kind == FORM_RANDOM && set->count == 0)) {
        vec_push(&utilization->pending,
                 (struct pending_utilization){form->file, (uint32_t)file->askers.jobs.count});
        job_identities_add(&file->askers, job);
        return FIRST_PENDING + (uint32_t)utilization->pending.count - 1;
    }
    if (form->kind == FORM_RANDOM) {
        const struct series *series = &set->series[random_below(random, set->count)];

        measured = series_blend(set, series->sources, series->source_count);
    }
    bool is_found = account_take(&utilization->account, job, measured,
                                 form->kind == FORM_RANDOM ? WAY_RANDOM : "as `series` names it",
                                 set->is_aligned, &utilization->store->arena, &profile);
    return measured_profile(utilization, is_found ? &profile : NULL);
}

uint32_t utilization_shared_profile(struct utilization *utilization, int64_t value)
{
    if (value != utilization->last_value) {
        utilization->last_value = value;
        utilization->last_profile = value > FIRST_FORM
                                        ? constant_profile(utilization, value, NO_READING)
                                        : form_of(utilization, value)->profile;
    }
    return utilization->last_profile;
}

uint32_t utilization_own_profile(struct utilization *utilization, int64_t value,
                                 const struct job_identity *job, struct random *random)
{
    const struct form *form = form_of(utilization, value);

    if (form->kind != FORM_DRAWN)
        return series_profile(utilization, form, job, random);

    int64_t gpu_ppm = distribution_draw(&form->gpu, random);
    return constant_profile(utilization, gpu_ppm, distribution_draw(&form->memory, random));
}

static void match_askers(struct utilization *utilization, struct measured_file *file)
{
    struct arena scratch = {0};
    const struct match *matches =
        match_jobs(file->set, &file->askers, file->set->is_aligned, &scratch);

    file->profiles = memory_zeroed(file->askers.jobs.count, sizeof *file->profiles);
    for (size_t i = 0; i < file->askers.jobs.count; i++) {
        struct profile profile;
        bool is_found =
            account_take_match(&utilization->account, file->set, &file->askers.jobs.items[i],
                               &matches[i], &utilization->store->arena, &profile);

        file->profiles[i] = measured_profile(utilization, is_found ? &profile : NULL);
    }
    arena_free(&scratch);
}

void utilization_finish(struct utilization *utilization)
{
    job_list *jobs = &utilization->store->jobs;

    for (size_t i = 0; i < utilization->files.count; i++)
        if (utilization->files.items[i].askers.jobs.count > 0)
            match_askers(utilization, &utilization->files.items[i]);
    for (size_t i = 0; utilization->pending.count > 0 && i < jobs->count; i++) {
        if (jobs->items[i].profile >= FIRST_PENDING) {
            struct pending_utilization pending =
                utilization->pending.items[jobs->items[i].profile - FIRST_PENDING];

            jobs->items[i].profile = utilization->files.items[pending.file].profiles[pending.asker];
        }
    }
    account_note(&utilization->account, &utilization->notes);
    pass_on(utilization, utilization->notes.notes.items, utilization->notes.notes.count);
}
