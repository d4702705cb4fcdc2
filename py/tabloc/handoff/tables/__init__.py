"""A hand-off as a bilingual table, for someone who reviews in Word or Excel."""
