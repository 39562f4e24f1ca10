/* The target for a packed run of either format, as it is read once its checksums have passed. */
#include <string.h>

#include "report/store/archive.h"
#include "tests/fuzz/targets.h"

/* Read a run and pack it again, which follows every pointer and count in it. */
static bool repack(const uint8_t *bytes, size_t size, struct byte_writer *writer)
{
    struct scenario *scenario = scenario_create();
    const char *unknown;
    struct record *record = run_unpack(bytes, size, scenario, &unknown);
    bool is_read = record != NULL;

    assert(!is_read || !unknown);
    if (is_read)
        run_pack(writer, record);
    record_destroy(record);
    scenario_destroy(scenario);
    return is_read;
}

/* A run that is accepted can be saved and opened again, and does not change. */
bool fuzz_saved_run(const char *text, size_t size)
{
    struct byte_writer once = bytes_memory_writer(), twice = bytes_memory_writer();
    bool is_read = repack((const uint8_t *)text, size, &once);

    if (is_read) {
        size_t length = (size_t)(once.at - once.start);
        bool is_read_again = repack(once.start, length, &twice);

        assert(is_read_again && (size_t)(twice.at - twice.start) == length);
        assert(memcmp(once.start, twice.start, length) == 0);
    }
    free(once.start);
    free(twice.start);
    return is_read;
}
