#include "report/store/archive.h"

#include "base/intern.h"
#include "base/random/random.h"
#include "report/store/format1/convert.h"

static void pack_whole_scenario(struct pack *pack, struct scenario *scenario)
{
    pack_scenario(pack, scenario);
    pack_policies(pack, scenario);
    pack_jobs(pack, scenario);
}

void run_pack(struct byte_writer *writer, const struct record *record)
{
    struct pack pack = pack_start_writing(writer);

    pack_whole_scenario(&pack, (struct scenario *)record->scenario);
    pack_record(&pack, record->scenario, (struct record *)record);
    pack_finish_writing(&pack);
}

static struct record *unpack(const uint8_t *bytes, size_t size, struct scenario *scenario,
                             const char **unknown)
{
    struct pack pack = pack_start_reading(bytes, size, &scenario->arena);

    pack_whole_scenario(&pack, scenario);

    struct record *record = pack_record(&pack, scenario, NULL);
    *unknown = pack.unknown;
    if (!pack.is_damaged)
        return record;
    record_destroy(record);
    return NULL;
}

struct record *run_unpack(const uint8_t *bytes, size_t size, struct scenario *scenario,
                          const char **unknown)
{
    *unknown = NULL;
    if (pack_version(bytes, size) != 1)
        return unpack(bytes, size, scenario, unknown);

    struct byte_writer converted = bytes_memory_writer();
    struct record *record = NULL;
    if (format1_convert(bytes, size, &converted))
        record =
            unpack(converted.start, (size_t)(converted.at - converted.start), scenario, unknown);
    free(converted.start);
    return record;
}

struct hasher {
    struct byte_writer writer; /* first, so that `flush` can find the rest */
    uint64_t hash;
};

static void hash_buffer(struct byte_writer *writer)
{
    struct hasher *hasher = (struct hasher *)writer;

    hasher->hash = seed_with_number(
        hasher->hash, hash_bytes(writer->start, (size_t)(writer->at - writer->start)));
    writer->at = writer->start;
}

uint64_t scenario_fingerprint(const struct scenario *scenario)
{
    uint8_t buffer[4096];
    struct hasher hasher = {.writer = {buffer, buffer, buffer + sizeof buffer, hash_buffer}};
    struct pack pack = pack_start_writing(&hasher.writer);
    struct scenario bare = *scenario;

    /* Notes name files by paths that depend on where the command was given. */
    bare.note_count = 0;
    pack_whole_scenario(&pack, &bare);
    hash_buffer(&hasher.writer);
    return hasher.hash;
}
