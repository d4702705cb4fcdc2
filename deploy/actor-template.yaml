# For agent-substrate v0.5 and v0.6. docs/remote.md says how to fill it in.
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
    - { name: cpu, quantity: "1" }
    - { name: memory, quantity: 1Gi }
sandboxConfig:
  sandboxClass: gvisor
  configName: gvisor-default
snapshotConfig:
  storageLocation: ${SNAPSHOTS}
  # The provider's key is only in memory, so this keeps it out of every snapshot.
  preferredFidelity: SNAPSHOT_FIDELITY_VOLUMES
  goldenSnapshotConfig:
    mode: GOLDEN_SNAPSHOT_MODE_DISABLED
