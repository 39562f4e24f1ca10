/* The pod list of Alibaba's 2023 GPU trace. A pod asks for `gpu_milli` thousandths of each of its
 * `num_gpu` GPUs, and lasts from when it was scheduled until it was deleted.
 */
#include "input/trace/formats/formats.h"

static bool recognizes(const struct table *table)
{
    return table_find(table, "gpu_milli") != NO_COLUMN && table_find(table, "num_gpu") != NO_COLUMN;
}

static bool prepare(struct trace_reader *reader, struct error *error)
{
    return table_require(reader->table, "gpu_milli", table_header_place(reader->table),
                         reader->format_state, error);
}

static enum row_fate adjust_gpus(struct trace_reader *reader, struct job_values *values,
                                 struct error *error)
{
    uint32_t column = *(const uint32_t *)reader->format_state;
    const char *text = table_number(reader->table, column, error);
    int64_t share_mgpus;

    if (!text)
        return FATE_BAD;
    if (!*text || !job_values_have(values, JOB_GPUS))
        return FATE_USED;
    if (!value_whole(text, 0, GPU_MGPUS, &share_mgpus, error) &&
        !table_error(error, reader->table, column))
        return FATE_BAD;

    int64_t gpus = values->of[JOB_GPUS] / GPU_MGPUS;
    if (gpus > 1 && share_mgpus > 0 && share_mgpus < GPU_MGPUS)
        job_values_set(values, JOB_WORKERS, gpus);
    values->of[JOB_GPUS] = values->of[JOB_GPUS] * share_mgpus / GPU_MGPUS;
    return FATE_USED;
}

static const char *respell(const char *heading, const char *text, struct spelled_value *spelled)
{
    return heading_is(heading, "cpu_milli") ? spell_value(spelled, "%sm", text) : text;
}

const struct trace_format openb_format = {
    .name = "openb",
    .recognizes = recognizes,
    .headings = {[JOB_CPUS] = WORDS("cpu_milli"),
                 [FIELD_START] = WORDS("scheduled_time"),
                 [FIELD_END] = WORDS("deletion_time")},
    .state_size = sizeof(uint32_t), /* the column of gpu_milli */
    .prepare = prepare,
    .respell = respell,
    .adjust_gpus = adjust_gpus,
};
