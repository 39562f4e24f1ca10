#include "input/load.h"

#include <string.h>

enum size_use { USE_GPUS, USE_BORROW, USE_LEND };

/* A size as it is written, before it is worked out for any pool. */
struct size {
    bool is_share;
    int64_t amount; /* millionths of the whole, or else thousandths of a GPU */
};

/* The arrays go by pool. */
struct sizing {
    const struct load *load;
    enum size_use use;
    const int64_t *whole_mgpus;
    int64_t *mgpus;
    int64_t *share_ppm; /* only for lending, which keeps its shares as they are */
};

static bool read_size(const struct sizing *sizing, const struct yaml *node, struct size *size,
                      struct error *error)
{
    bool is_lending = sizing->use == USE_LEND, takes_words = sizing->use != USE_GPUS;
    const char *text = "";

    if (!field_text(node, &text, error))
        return false;
    *size = (struct size){.is_share = value_is_percent(text)};
    if (size->is_share && !is_lending && !sizing->whole_mgpus)
        return field_error(
            error, node, "%s of what? With no `pools`, give the root its `gpus` as a number", text);
    if (size->is_share)
        return value_percent_to(text, is_lending ? 100 : MOST_SIZE_PERCENT, &size->amount, error) ||
               field_failed(node, error);
    if ((takes_words && value_is_word(text, "unlimited")) ||
        (is_lending && value_is_word(text, "all"))) {
        size->amount = UNLIMITED_MGPUS;
        return true;
    }
    if ((takes_words && value_is_none(text)) ||
        field_scaled(node, GPU_MGPUS, MAX_GPUS, &size->amount, error))
        return true;
    if (takes_words)
        error_append(error, "; a percentage or `%s` will do too", is_lending ? "all" : "unlimited");
    return false;
}

static void set_size(const struct sizing *sizing, struct size size, uint32_t pool)
{
    if (sizing->use == USE_LEND)
        sizing->share_ppm[pool] = size.is_share ? size.amount : NO_SHARE;
    if (!size.is_share)
        sizing->mgpus[pool] = size.amount;
    else if (sizing->use != USE_LEND)
        sizing->mgpus[pool] =
            min64(sizing->whole_mgpus[pool] * size.amount / PPM / GPU_MGPUS, MAX_GPUS) * GPU_MGPUS;
}

static bool read_for_all(const struct sizing *sizing, const struct yaml *node, struct error *error)
{
    const struct scenario *scenario = sizing->load->scenario;
    struct size size;

    if (!read_size(sizing, node, &size, error))
        return false;
    if (scenario->pool_count > 1 && strcmp(node->key, "*") != 0 && !size.is_share &&
        size.amount != 0 && size.amount != UNLIMITED_MGPUS)
        return field_error(error, node,
                           "there are several pools, so say which is meant; write {%s: %s}, or a "
                           "percentage",
                           scenario->pools[0].name, node->text);
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        set_size(sizing, size, pool);
    return true;
}

static bool read_sizes(const struct sizing *sizing, const struct yaml *node, struct error *error)
{
    const struct yaml *for_all = node && node->kind == YAML_MAP ? yaml_get(node, "*") : node;
    struct size size;

    if (for_all && !read_for_all(sizing, for_all, error))
        return false;
    for (uint32_t i = 0; node && i < node->count; i++) {
        const struct yaml *item = &node->items[i];
        if (item == for_all)
            continue;

        uint32_t pool = load_find_pool(sizing->load, item->key, error);
        if (pool == NO_ID)
            return value_error_at(error, yaml_key_place(item), node->key);
        if (!read_size(sizing, item, &size, error))
            return false;
        set_size(sizing, size, pool);
    }
    return true;
}

bool load_sizes(const struct load *load, const struct yaml *node, const int64_t *whole_mgpus,
                int64_t *mgpus, struct error *error)
{
    return read_sizes(&(struct sizing){load, USE_GPUS, whole_mgpus, mgpus, NULL}, node, error);
}

bool load_borrowing(const struct load *load, const struct yaml *node, const int64_t *whole_mgpus,
                    int64_t *mgpus, struct error *error)
{
    return read_sizes(&(struct sizing){load, USE_BORROW, whole_mgpus, mgpus, NULL}, node, error);
}

bool load_lending(const struct load *load, const struct yaml *node, int64_t *ppm, int64_t *mgpus,
                  struct error *error)
{
    for (uint32_t pool = 0; pool < load->scenario->pool_count; pool++) {
        ppm[pool] = NO_SHARE;
        mgpus[pool] = UNLIMITED_MGPUS;
    }
    return read_sizes(&(struct sizing){load, USE_LEND, NULL, mgpus, ppm}, node, error);
}

bool load_check_total(const struct yaml *node, int64_t mgpus, struct error *error)
{
    return mgpus <= MAX_GPUS * GPU_MGPUS ||
           field_error(error, node,
                       "that makes more than 100 million GPUs, which is the limit; use fewer");
}
