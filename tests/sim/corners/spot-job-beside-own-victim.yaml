# `big` needs the GPUs of `low` and of `sp`. Only the quota's own query of the node index exists when
# `sp` becomes preemptible, and it must hear of that.
pools: [{name: p, nodes: [{count: 1, gpus: 8}, {count: 1, gpus: 1}]}]
quotas:
  - name: top
    children:
      - {name: a, gpus: 9, preemption: {within_quota: on}}
workloads:
  - {name: low, quota: a, gpus: 4, duration: 1000, priority: 1}
  - {name: sp, quota: a, gpus: 4, duration: 1000, spot: only, min_runtime: 100}
  - {name: big, quota: a, gpus: 8, duration: 50, priority: 5, submit: 10}
  - {name: tick, quota: a, gpus: 1, duration: 5, priority: 6, submit: 20}
