"""The GitHub Action. `action.yml` runs this package, and docs/ci.md describes it."""
