"""Which text is which, and whose: pure functions from files and a ledger to decisions."""
