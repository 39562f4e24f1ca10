/* The parts that Kubernetes and its operators add to a job's name to name its pods. */
#include "input/series/match/matcher.h"

#include <stdbool.h>
#include <string.h>

#include "base/memory.h"

#define DIGITS "0123456789"

/* What the operators of Kubeflow, Ray, Volcano, KServe, Spark and PAI call the members of a job. */
static bool is_role(const char *part, size_t length)
{
    static const char *const roles[] = {
        "worker",    "workers",    "master",    "chief",      "launcher",  "ps",
        "evaluator", "head",       "leader",    "node",       "driver",    "exec",
        "executor",  "raycluster", "predictor", "deployment", "mpimaster", "mpiworker"};

    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (strlen(roles[i]) == length && strncmp(roles[i], part, length) == 0)
            return true;
    return false;
}

static size_t count_among(const char *part, size_t length, const char *characters)
{
    size_t count = 0;

    for (size_t i = 0; i < length; i++)
        count += strchr(characters, part[i]) != NULL;
    return count;
}

/* Kubernetes makes random suffixes of five or more digits and consonants, and other tools write
 * hexadecimal hashes. A shorter one must mix letters with digits, and not be a word with a number
 * before or after it, as "70b" and "fp16" are.
 */
static bool is_random(const char *part, size_t length)
{
    size_t changes = 0;

    if (count_among(part, length, DIGITS "bcdfghjklmnpqrstvwxz") < length &&
        count_among(part, length, DIGITS "abcdef") < length)
        return false;
    for (size_t i = 1; i < length; i++)
        changes += count_among(part + i - 1, 2, DIGITS) == 1;
    return length >= 5 || changes >= 2;
}

size_t pod_name_shorten(const char *name, size_t length)
{
    const char *hyphen = memrchr(name, '-', length);

    if (!hyphen)
        return 0;

    const char *part = hyphen + 1;
    size_t part_length = length - (size_t)(part - name);
    bool is_added = count_among(part, part_length, DIGITS) == part_length ||
                    is_role(part, part_length) || is_random(part, part_length);
    return is_added && part_length > 0 ? (size_t)(hyphen - name) : 0;
}
