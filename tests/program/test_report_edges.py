"""Values at the edges of what a report shows."""

import csv
import re


def test_a_loan_that_has_no_beginning_has_empty_cells_in_csv(quotasim):
    scenario = quotasim.write(
        "s.yaml",
        """
        pools: [{name: p, gpus: 4, availability: {until: 1d}}]
        quotas: [{name: a, gpus: 4}]
        duration: 2d
        workloads: [{name: j, duration: 1h}]
        """,
    )
    quotasim("run", scenario)
    quotasim("report", "--csv", "out")
    (row,) = csv.DictReader((quotasim.folder / "out/handbacks.csv").read_text().splitlines())
    assert (row["opens"], row["ready"], row["closes"]) == ("", "", "86400")


def test_a_plans_axis_of_sizes_in_bytes_is_not_marked_in_time(quotasim):
    scenario = quotasim.write(
        "s.yaml",
        """
        pools: [{name: p, nodes: 1, gpus_per_node: 8, memory_per_node: 100GB}]
        quotas: [{name: a, gpus: 8}]
        workloads: [{name: j, count: 3, memory: 100GB, duration: 1h}]
        """,
    )
    vary = "pools.p.memory_per_node=100GB..400GB:100GB"
    quotasim("plan", scenario, "--vary", vary, "--goal", "max_wait<1m", "--html", "p.html")
    page = (quotasim.folder / "p.html").read_text()
    axis = re.search(r"<g class='axis x wide'>(.*?)</g>", page)[1]
    assert {"100", "300"} <= set(re.findall(r">([^<]+)</text>", axis))


def test_a_story_keeps_two_reasons_of_policies_apart(quotasim):
    """The job waits an hour for its team's limit, and then two hours for the root's."""
    scenario = quotasim.write(
        "s.yaml",
        """
        quotas:
          - name: all
            gpus: 8
            limits: [{gpus: 4}]
            children: [{name: a, gpus: 4, limits: [{jobs: 1}]}, {name: b, gpus: 4}]
        workloads:
          - {name: first, quota: a, duration: 1h}
          - {name: other, quota: b, gpus: 3, duration: 3h}
          - {name: last, quota: a, gpus: 2, duration: 1h}
        """,
    )
    story = quotasim.json("explain", scenario, "last")["story"]
    waits = [(part["quota"], part["seconds"]) for part in story if part["kind"] == "wait"]
    assert waits == [("a", 3600), ("all", 7200)]
