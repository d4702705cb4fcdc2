# For agent-substrate v1: lets the proxy manage the atespace's actors. See docs/remote.md.
metadata:
  name: default
bindings:
  - role: editor
    members:
      - user:system:serviceaccount:${NAMESPACE}:${SERVICE_ACCOUNT}
