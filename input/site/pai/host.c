#include "input/site/pai/host.h"

#include "base/parse/scan.h"
#include "input/records/member.h"
#include "input/site/kubernetes/object.h"

/* One node or pod is far below these, so sums over the pods of a job cannot overflow. */
#define MOST_MICROCPUS (100000 * CPU_MICROCPUS)
#define MOST_BYTES (INT64_C(1) << 46)

static bool read_memory(const struct yaml *node, int64_t *bytes, struct error *error)
{
    static const char units[] = "kmgt";
    const char *text = member_text(node, "");
    struct decimal number;

    if (!node)
        return true;

    bool is_number = take_decimal(&text, &number) && !number.is_negative;
    const char *unit = strchr(units, *text ? to_lower(*text) : 'g');
    if (!is_number || !unit || (*text && text[1 + strspn(text + 1, "iB")]))
        return member_refuse(node, "an amount of memory such as 64Gi", error);

    int128 amount = decimal_times(number, INT64_C(1) << 10 * (unit - units + 1));
    *bytes = amount > MOST_BYTES ? MOST_BYTES : (int64_t)amount;
    return true;
}

bool pai_read_host(const struct yaml *map, struct host *host, struct error *error)
{
    *host = (struct host){0};
    return kube_quantity(member(map, member(map, "CPU") ? "CPU" : "Cpu"), CPU_MICROCPUS,
                         MOST_MICROCPUS, &host->microcpus, error) &&
           read_memory(member(map, "Memory"), &host->memory_bytes, error);
}
