"""What a user does with a project. Start at `project`, which adds to `tables` and `settings`.

Adding files      `adding` places each by `roles`, `kinship` and `naming`. `intake` then reads it:
                  a source through `sources`, a translation through `adoption`. `keyless` and
                  `alignment` serve files that have no keys.
Running           `planning` and `running`, over a `selection`; `flows`, `connection`, `savings`.
Editing           `rows` reads and `changes` writes, for `editing`, `replacing` and `findings`.
                  `sentences`, `typed`, `notes` and `suggesting` serve the editor too.
Guidance          `configuring`, `terms` and `memory`; `guidance` flags what a change concerns.
Checks            `checking` for the project's targets, `auditing` for files as they stand.
Giving back       `exporting` through `merging`; `portable`, `journal_export`; `quoting` through
                  `wordcount`.
"""
