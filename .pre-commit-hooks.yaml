# Both read tabloc.toml, and run on every commit: any kind of file may be a source.
- id: tabloc-check
  name: tabloc check
  description: Fails on broken placeholders, tags and plurals in translations.
  entry: tabloc check
  language: python
  pass_filenames: false
- id: tabloc-status
  name: tabloc status --frozen
  description: Fails if a translation is missing or outdated.
  entry: tabloc status --frozen
  language: python
  pass_filenames: false
