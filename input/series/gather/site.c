/* The readings in a site's own exports, each of which names its job. */
#include "input/series/gather/gather.h"

#define JOB_LABEL "job_id"

static void add_reading(void *context, const struct site_reading *reading)
{
    struct gather *gather = context;

    gather_begin(gather, "", "");
    gather_label(gather, JOB_LABEL, reading->job);
    gather_label(gather, "pod", reading->pod);

    struct series_source *source = gather_source(gather);
    if (source)
        vec_push(&source->tracks[reading->is_of_memory ? CHANNEL_MEMORY : CHANNEL_GPU],
                 (struct point){reading->unix_s, reading->ppm});
}

bool gather_site(struct gather *gather, site_readings_reader *read, const struct file_list *files,
                 struct error *error)
{
    gather->time_kind = (struct time_kind){.is_known = true, .is_dated = true};
    gather_name_by(gather, JOB_LABEL, LABEL_JOB, true);
    return read(files,
                &(struct reading_sink){gather, add_reading,
                                       gather->unit_ppm ? gather->unit_ppm : PERCENT_PPM},
                error);
}
