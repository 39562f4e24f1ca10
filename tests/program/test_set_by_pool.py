"""Setting one pool's part of a size leaves the other pools as they were."""

import pytest

POOLS = "pools: [{name: p, gpus: 8}, {name: q, gpus: 8}, {name: v1.5, gpus: 8}]"


def sizes(quotasim, key, written, change):
    keys = {"gpus": "100%", key: written}
    quota = ", ".join(f"{name}: {value}" for name, value in keys.items())
    quotasim.write("s.yaml", f"{POOLS}\nquotas: {{name: org, children: {{name: a, {quota}}}}}")
    checked = quotasim.json("check", "s.yaml", "--set", f"quotas.a.{key}.{change}")
    return [checked["quotas"][1][key].get(pool, 0) for pool in ("p", "q", "v1.5")]


@pytest.mark.parametrize("key", ["gpus", "borrow", "lend"])
@pytest.mark.parametrize(
    ("written", "change", "expected"),
    [
        ("50%", "p=1", [1, 4, 4]),
        ("0", "q=1", [0, 1, 0]),
        ("50%", "v1.5=1", [4, 4, 1]),
        ("{p: 2}", "*=1", [1, 1, 1]),
    ],
)
def test_a_quota_s_size_is_set_by_pool(quotasim, key, written, change, expected):
    assert sizes(quotasim, key, written, change) == expected


@pytest.mark.parametrize(
    ("key", "written", "others"),
    [("borrow", "none", 0), ("lend", "none", 0), ("lend", "all", 8), ("lend", "null", 8)],
)
def test_a_word_still_holds_for_the_other_pools(quotasim, key, written, others):
    assert sizes(quotasim, key, written, "p=1") == [1, others, others]


@pytest.mark.parametrize(
    ("written", "change", "started"),
    [("50%", "p=8", ["p"]), ("50%", "v1.5=8", ["v1.5"]), ("{p: 8}", "*=4", ["p"])],
)
def test_an_event_s_size_is_set_by_pool(quotasim, written, change, started):
    jobs = ", ".join(
        f"{{name: {pool}, pool: {pool}, gpus: 8, submit: 2h, duration: 1h}}"
        for pool in ("p", "q", "v1.5")
    )
    events = f"events: [{{at: 1h, quota: org, gpus: {written}}}]"
    quotasim.write("s.yaml", f"{POOLS}\nquotas: {{name: org}}\n{events}\nworkloads: [{jobs}]")
    quotasim("run", "s.yaml", "--set", f"events.0.gpus.{change}")
    assert quotasim.query("SELECT job FROM jobs WHERE outcome = 'completed'") == [
        (name,) for name in started
    ]


@pytest.mark.parametrize(
    ("quotas", "name"),
    [
        ("{name: org, children: {name: a, gpus: 50%}}", "org"),
        ("{name: org}", "*"),
        ("[{name: a, gpus: 50%}, {name: b, gpus: 50%}]", "cluster"),
    ],
)
def test_a_root_with_no_size_keeps_all_of_the_other_pools(quotasim, quotas, name):
    quotasim.write("s.yaml", f"{POOLS}\nquotas: {quotas}")
    checked = quotasim.json("check", "s.yaml", "--set", f"quotas.{name}.gpus.q=2")
    assert checked["quotas"][0]["gpus"] == {"p": 8, "q": 2, "v1.5": 8}
