"""Quality checks. Each takes plain values and answers with data; none can change a text.

`base` says what a check is, `registry` lists them, `runner` runs them on one translation, and
`tools.run_checks` keeps their findings in a store.
"""
