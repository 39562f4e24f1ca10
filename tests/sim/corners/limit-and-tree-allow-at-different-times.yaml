# The limit allows `j` only until second 32, and `mid` has room only from second 38. Each allows it
# at some time, so it waits and is not rejected.
pools: [{name: p, gpus: 6}]
quotas:
  - name: mid
    gpus: 0
    children:
      - name: leaf
        gpus: 0
        limits: [{gpus: 100%}]
        preemption: {same_level: {priority: 7-9, victim_priority: 1-6}}
events:
  - {at: 28, quota: leaf, gpus: 4}
  - {at: 32, quota: leaf, gpus: 0}
  - {at: 38, quota: mid, gpus: 2}
workloads:
  - {name: j, quota: leaf, priority: 7, duration: 22}
