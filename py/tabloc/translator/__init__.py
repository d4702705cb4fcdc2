"""The translator: looks results up in the journal, and sends the rest to a provider in batches."""
