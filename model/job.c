#include "model/job.h"

#include "base/units.h"

uint32_t service_of_job(const struct job_table *table, uint32_t job)
{
    uint32_t order = table->jobs[job].input_order, low = 0, high = table->service_count;

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const struct service *service = &table->services[middle];

        if (order < service->first_order)
            high = middle;
        else if (order - service->first_order >= service->job_count)
            low = middle + 1;
        else
            return middle;
    }
    return NO_ID;
}
