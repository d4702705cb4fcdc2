"""Second opinions: a review of many texts, and alternatives to one."""
