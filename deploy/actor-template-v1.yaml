# For agent-substrate v1. docs/remote.md says how to fill it in.
metadata:
  atespace: ${ATESPACE}
  name: tabloc-worker
containers:
  - name: worker
    image: ${IMAGE}
    command: [tabloc, worker, /data, --host, 0.0.0.0, --port, "80"]
    wakeupProbe:
      httpGet: { path: /health, port: 80 }
      timeoutSeconds: 60
    volumeMounts:
      - { name: job, mountPath: /data }
volumes:
  - name: job
    durableDir: {}
resources:
  limits:
    cpuMillicores: 1000
    memoryBytes: 1073741824
snapshotConfig:
  # The provider's key is only in memory, so this keeps it out of every snapshot.
  preferredFidelity: SNAPSHOT_FIDELITY_VOLUMES
  goldenSnapshotConfig:
    mode: GOLDEN_SNAPSHOT_MODE_DISABLED
